#include "solver/certificate.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

#include "base/crc32.hpp"

namespace pyengine {
namespace {

void require_well_formed(bool holds) {
  if (!holds) throw std::invalid_argument("it is malformed");
}

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  require_well_formed(at + sizeof word <= bytes.size());
  std::memcpy(&word, bytes.data() + at, sizeof word);
  return word;
}

}  // namespace

class Certificate::Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  std::string_view take(std::size_t count) {
    require_well_formed(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  int byte() { return static_cast<std::uint8_t>(take(1)[0]); }

  int number(std::size_t most) {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const int next = byte();
      value |= static_cast<std::uint64_t>(next & 127) << shift;
      require_well_formed(value <= most && shift <= 28);
      if (next < 128) return static_cast<int>(value);
    }
  }

  Offset point(Offset from) {
    constexpr int kSpan = 2 * Offset::kNear + 1;
    const int code = byte();
    if (code < kSpan * kSpan) {
      return {from.x + code % kSpan - Offset::kNear, from.y + code / kSpan - Offset::kNear};
    }
    require_well_formed(code == 255);
    const int x = number(2 * Offset::kFar) - Offset::kFar;
    return {from.x + x, from.y + number(2 * Offset::kFar) - Offset::kFar};
  }

 private:
  std::string_view rest_;
};

Certificate::Certificate(std::string_view bytes, bool check_sum) {
  constexpr std::size_t kHeader = kCertificateMagic.size() + 1;
  if (bytes.size() > kLargestCertificate) throw std::invalid_argument("it is larger than 256 MB");
  if (!bytes.starts_with(kCertificateMagic)) {
    throw std::invalid_argument("it is not a pyengine certificate");
  }
  if (bytes.size() < kHeader + 4) throw std::invalid_argument("it is cut short");
  if (const int version = static_cast<std::uint8_t>(bytes[kHeader - 1]);
      version != kCertificateVersion) {
    throw std::invalid_argument("it is from a newer pyengine (format " + std::to_string(version) +
                                ")");
  }
  const std::string_view summed = bytes.substr(0, bytes.size() - 4);
  if (check_sum && crc32(summed) != word_at(bytes, summed.size())) {
    throw std::invalid_argument("it is damaged or cut short: its checksum is wrong");
  }
  Cursor cursor(summed.substr(kHeader));
  popular_ = cursor.take(std::size_t{4} * cursor.number(kLargestCertificate));
  steps_ = cursor.take(cursor.number(kLargestCertificate));
  for (int count = cursor.number(256); count > 0; --count) claims_.push_back(read_claim(cursor));
  require_well_formed(cursor.at_end() && !claims_.empty());
}

Claim Certificate::read_claim(Cursor& cursor) {
  const int width = cursor.number(kMaxSide);
  const int height = cursor.number(kMaxSide);
  const int connect = cursor.number(kMaxConnect);
  const Variant variant(width, height, connect, static_cast<Rule>(cursor.number(2)));
  const auto winner = static_cast<Color>(cursor.number(1));
  const auto turn = static_cast<Color>(cursor.number(1));
  const auto last = static_cast<std::size_t>(variant.area() - 1);
  std::array<std::vector<int>, 2> stones;
  for (std::vector<int>& points : stones) {
    for (int count = cursor.number(last); count > 0; --count) points.push_back(cursor.number(last));
  }
  Claim claim{.board = Board(variant, stones[kBlack], stones[kWhite], turn), .winner = winner};
  if (claim.board.state() != State::kPlaying) throw std::invalid_argument("its game is over");
  claim.origin = variant.cell_at(cursor.number(last));
  claim.plies = cursor.number(2 * kMaxSide * kMaxSide);
  claim.step = cursor.number(kLargestCertificate);
  for (int count = cursor.number(last + 1); count > 0; --count) {
    const Cell reply = variant.cell_at(cursor.number(last));
    const int symmetry = cursor.number(7);
    claim.cases.push_back({reply, symmetry, cursor.number(kLargestCertificate)});
  }
  return claim;
}

Link Certificate::read_link(Cursor& cursor, Link from) const {
  const int code = cursor.number(2 * kLargestCertificate);
  if (code == 0) return kNoLink;
  const Link link =
      code % 2 == 0 ? from - code / 2 : word_at(popular_, std::size_t{4} * (code / 2));
  require_well_formed(link >= 0 && link < from);
  return link;
}

Certificate::Entry Certificate::entry(Link step, bool with_answers) const {
  require_well_formed(step >= 0 && step < std::ssize(steps_));
  Cursor cursor(steps_.substr(step));
  Entry entry;
  entry.move = cursor.point({});
  entry.plies = cursor.number(2 * kMaxSide * kMaxSide);
  entry.otherwise = read_link(cursor, step);
  for (int count = with_answers ? cursor.number(4 * kMaxSide * kMaxSide) : 0; count > 0; --count) {
    const Offset reply = cursor.point(entry.move);
    entry.answers.emplace_back(reply, read_link(cursor, step));
    require_well_formed(entry.answers.back().second != kNoLink);
  }
  return entry;
}

}  // namespace pyengine
