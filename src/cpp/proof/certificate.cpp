#include "proof/certificate.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

#include "base/crc32.hpp"

namespace pyengine {
namespace {

constexpr std::string_view kCertificateMagic = "PYEPROOF";
constexpr int kCertificateVersion = 2;
constexpr int kNearOffset = 7;     // up to here, an offset takes one byte
constexpr int kOtherAnchor = 254;  // the codes of the longer offsets
constexpr int kSameAnchor = 255;
constexpr int kPackedBits = 7;              // for each coordinate
constexpr std::uint32_t kPopularLinks = 4;  // a step with this many links to it gets a short code

void require_well_formed(bool holds) {
  if (!holds) throw std::invalid_argument("it is malformed");
}

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  require_well_formed(at + sizeof word <= bytes.size());
  std::memcpy(&word, bytes.data() + at, sizeof word);
  return word;
}

void put_number(std::string& out, std::int64_t value) {
  for (; value >= 128; value >>= 7) out += static_cast<char>(value | 128);
  out += static_cast<char>(value);
}

void put_word(std::string& out, std::uint32_t value) {
  for (int shift = 0; shift < 32; shift += 8) out += static_cast<char>(value >> shift);
}

void put_point(std::string& out, Offset point, Offset from) {
  const bool same_anchor = point.from_reply == from.from_reply;
  const int x = point.x - (same_anchor ? from.x : 0);
  const int y = point.y - (same_anchor ? from.y : 0);
  if (same_anchor && point.distance(from) <= kNearOffset) {
    out += static_cast<char>((y + kNearOffset) * (2 * kNearOffset + 1) + x + kNearOffset);
    return;
  }
  out += static_cast<char>(same_anchor ? kSameAnchor : kOtherAnchor);
  put_number(out, x + kFarthestOffset);
  put_number(out, y + kFarthestOffset);
}

class CertificateWriter {
 public:
  CertificateWriter(const Strategies& steps, const std::vector<Claim>& claims)
      : steps_(steps), links_(steps.size()), ranks_(steps.size(), -1), places_(steps.size()) {
    for (Claim claim : claims) claim.for_each_link([&](Link step) { links_[step] = 1; });
    const std::vector<Step> popular = count_links();
    std::string body;
    for (Step step = 1; step < steps.size(); ++step) {
      if (links_[step] != 0) put_step(body, step);
    }
    bytes_ = kCertificateMagic;
    put_number(bytes_, kCertificateVersion);
    put_number(bytes_, std::ssize(popular));
    for (const Step step : popular) put_word(bytes_, places_[step]);
    put_number(bytes_, std::ssize(body));
    bytes_ += body;
    put_number(bytes_, std::ssize(claims));
    for (const Claim& claim : claims) put_claim(claim);
    put_word(bytes_, crc32(bytes_));
  }

  [[nodiscard]] std::string& bytes() { return bytes_; }

 private:
  // Returns the popular steps, those with the most links first.
  std::vector<Step> count_links() {
    std::vector<Step> popular;
    for (auto step = static_cast<Step>(steps_.size() - 1); step > 0; --step) {
      if (links_[step] == 0) continue;
      if (links_[step] >= kPopularLinks) popular.push_back(step);
      ++links_[steps_.otherwise(step)];
      for (const Answer& answer : steps_.answers(step)) ++links_[answer.step];
    }
    std::ranges::stable_sort(popular, std::greater{}, [&](Step step) { return links_[step]; });
    for (std::size_t rank = 0; rank < popular.size(); ++rank) {
      ranks_[popular[rank]] = static_cast<std::int32_t>(rank);
    }
    return popular;
  }

  void put_step(std::string& out, Step step) {
    places_[step] = static_cast<std::uint32_t>(out.size());
    const auto put_link = [&](Step to) {
      const std::int64_t back = places_[step] - places_[to];
      const bool by_rank = ranks_[to] >= 0 && (back >= 64 || ranks_[to] < 64);
      put_number(out, to == kNoStep ? 0 : by_rank ? 2 * std::int64_t{ranks_[to]} + 1 : 2 * back);
    };
    const Offset move = unpack_offset(steps_.move(step));
    put_point(out, move, {});
    put_number(out, steps_.plies(step));
    put_link(steps_.otherwise(step));
    put_number(out, std::ssize(steps_.answers(step)));
    for (const Answer& answer : steps_.answers(step)) {
      put_point(out, unpack_offset(answer.reply), move);
      put_link(answer.step);
    }
  }

  void put_claim(const Claim& claim) {
    const Variant& variant = claim.board.variant();
    for (const int number :
         {variant.width(), variant.height(), variant.connect(), static_cast<int>(variant.rule()),
          int{claim.winner}, int{claim.board.turn()}}) {
      put_number(bytes_, number);
    }
    put_points(claim.board.lines().stones(kBlack));
    put_points(claim.board.lines().stones(kWhite));
    put_number(bytes_, variant.index(claim.origin));
    put_number(bytes_, claim.plies);
    put_number(bytes_, places_[claim.step]);
    put_number(bytes_, std::ssize(claim.cases));
    for (const Case& each : claim.cases) {
      put_number(bytes_, variant.index(each.reply));
      put_number(bytes_, each.symmetry);
      put_number(bytes_, places_[each.step]);
    }
    put_points(blocked_points(claim.board));
    put_number(bytes_, claim.plane.square);
    if (claim.plane.square != 0) put_plane(claim.plane);
  }

  void put_points(const std::vector<int>& points) {
    put_number(bytes_, std::ssize(points));
    for (const int point : points) put_number(bytes_, point);
  }

  void put_plane(const Plane& plane) {
    put_number(bytes_, std::ssize(plane.imagined));
    for (const Offset stone : plane.imagined) put_point(bytes_, stone, {});
    put_number(bytes_, std::ssize(plane.cases));
    for (const Link step : plane.cases) put_number(bytes_, places_[step]);
    put_number(bytes_, plane.islands.home);
    put_number(bytes_, plane.islands.away);
  }

  const Strategies& steps_;
  std::vector<std::uint32_t> links_;  // how many lead to each step; none if it is not needed
  std::vector<std::int32_t> ranks_;
  std::vector<std::uint32_t> places_;
  std::string bytes_;
};

}  // namespace

std::string write_certificate(const Strategies& steps, const std::vector<Claim>& claims) {
  return std::move(CertificateWriter(steps, claims).bytes());
}

std::vector<int> blocked_points(const Board& board) {
  std::vector<int> points;
  board.variant().for_each_cell([&](Cell cell) {
    if (board.lines().is_blocked(cell)) points.push_back(board.variant().index(cell));
  });
  return points;
}

Cell pack_offset(Offset offset) {
  if (offset.distance() > kFarthestOffset) {
    throw std::invalid_argument("it has a point that is too far away");
  }
  const int row = int{offset.from_reply} << kPackedBits | (offset.y + kFarthestOffset);
  return row << kPackedBits | (offset.x + kFarthestOffset);
}

Offset unpack_offset(Cell cell) {
  constexpr int kMask = (1 << kPackedBits) - 1;
  return {(cell & kMask) - kFarthestOffset, (cell >> kPackedBits & kMask) - kFarthestOffset,
          cell >> 2 * kPackedBits != 0};
}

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
    constexpr int kSpan = 2 * kNearOffset + 1;
    const int code = byte();
    if (code < kSpan * kSpan) {
      return {from.x + code % kSpan - kNearOffset, from.y + code / kSpan - kNearOffset,
              from.from_reply};
    }
    require_well_formed(code >= kOtherAnchor);
    if (code == kOtherAnchor) from = {0, 0, !from.from_reply};
    const int x = number(2 * kFarthestOffset) - kFarthestOffset;
    return {from.x + x, from.y + number(2 * kFarthestOffset) - kFarthestOffset, from.from_reply};
  }

  std::vector<int> points(std::size_t last) {
    std::vector<int> found(number(last));
    for (int& each : found) each = number(last);
    return found;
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
  const int version = static_cast<std::uint8_t>(bytes[kHeader - 1]);
  if (version < 1 || version > kCertificateVersion) {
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
  for (int count = cursor.number(256); count > 0; --count) {
    claims_.push_back(read_claim(cursor, version));
  }
  require_well_formed(cursor.at_end() && !claims_.empty());
}

Claim Certificate::read_claim(Cursor& cursor, int version) {
  const int width = cursor.number(kMaxSide);
  const int height = cursor.number(kMaxSide);
  const int connect = cursor.number(kMaxConnect);
  const Variant variant(width, height, connect, static_cast<Rule>(cursor.number(kRules - 1)));
  const auto winner = static_cast<Color>(cursor.number(1));
  const auto turn = static_cast<Color>(cursor.number(1));
  const auto last = static_cast<std::size_t>(variant.area() - 1);
  const std::vector<int> black = cursor.points(last);
  const std::vector<int> white = cursor.points(last);
  Claim claim{.board = Board(variant), .winner = winner};
  claim.origin = variant.cell_at(cursor.number(last));
  claim.plies = cursor.number(2 * kMaxSide * kMaxSide);
  claim.step = cursor.number(kLargestCertificate);
  for (int count = cursor.number(last + 1); count > 0; --count) {
    const Cell reply = variant.cell_at(cursor.number(last));
    const int symmetry = cursor.number(7);
    claim.cases.push_back({reply, symmetry, cursor.number(kLargestCertificate)});
  }
  claim.board.set_up(black, white, turn, version == 1 ? std::vector<int>{} : cursor.points(last));
  if (claim.board.state() != State::kPlaying) throw std::invalid_argument("its game is over");
  if (version != 1) claim.plane = read_plane(cursor);
  return claim;
}

Plane Certificate::read_plane(Cursor& cursor) {
  Plane plane{.square = cursor.number(kMaxSide)};
  if (plane.square == 0) return plane;
  plane.imagined.resize(cursor.number(2 * kMaxSide * kMaxSide));
  for (Offset& stone : plane.imagined) stone = cursor.point({});
  plane.cases.resize(cursor.number(kFarthestOffset * kFarthestOffset / 2));
  for (Link& step : plane.cases) step = cursor.number(kLargestCertificate);
  plane.islands = {cursor.number(kFarthestOffset), cursor.number(kFarthestOffset)};
  return plane;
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
