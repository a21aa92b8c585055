// Reads a certificate, and refuses one that is not well formed. docs/proofs.md says what it means.
//
// This is format 2, of up to 256 MB. A *number* has seven bits a byte, lowest first; the top bit
// says that more follow. A *word* is four bytes, lowest first. A *list* is a number, and that many
// items. Points are y * width + x. In order, the file has:
//
//   1. `PYEPROOF`, and the format as one byte.
//   2. The *popular* steps: a list of their places, as words.
//   3. The steps' length in bytes, and the steps. A step's *place* is its distance from the first.
//   4. A list of claims.
//   5. The CRC-32 of all that, as a word.
//
// Step    Its move's offset from the claim's origin; the most plies left; a link for *otherwise*; a
//         list of replies, each an offset from the move and a link.
// Offset  One byte, 15 * (y + 7) + x + 7; or the byte 255, and the numbers x + 63 and y + 63. After
//         the byte 254, those two are counted from the first reply instead; or from the origin, in
//         the table of a move that is itself counted from that reply.
// Link    A number, for an earlier step: 0 for none, 2n for the step n bytes before this one, and
//         2n + 1 for popular step n.
// Claim   Numbers: width, height, stones in a row, rule (0 freestyle, 1 standard, 2 renju, 3 caro,
//         4 caro6), winner and side to move (0 Black, 1 White); lists of Black's and White's
//         points; the origin; the most plies; the first step's place; a list of cases. Format 1
//         ends there. Then a list of blocked points; and how far the square reaches from the
//         origin, or 0 for a claim on its board alone. Unless that is 0, a plane follows.
// Plane   A list of offsets: the winner's spare stones, and its imagined ones off the board. A list
//         of steps' places, for the replies (1, 0), (1, 1), (2, 0), (2, 1) and so on. Then the
//         numbers home and away.
// Case    Numbers: the reply's point, the symmetry, and a step's place. Bit 4 of a symmetry swaps x
//         and y; then bit 1 negates x, and bit 2 negates y.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace verify {

// The certificate is damaged, or what it claims is not shown.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr std::size_t kMostBytes = std::size_t{256} << 20;
constexpr int kMostSide = 32;
constexpr int kMostPlies = 2 * kMostSide * kMostSide;
constexpr int kMostReach = 63;  // of an offset, and of the play on the plane
constexpr int kNone = -1;

enum class Rule : std::uint8_t { kFreestyle, kStandard, kRenju, kCaro, kCaro6 };
constexpr std::array kRuleNames{"freestyle", "standard", "renju", "caro", "caro6"};

// A blocked point is kOffBoard.
enum Stone : std::uint8_t { kBlack, kWhite, kEmpty, kOffBoard };

// A point, counted from the origin of whichever claim uses it.
struct Offset {
  int x = 0;
  int y = 0;
  bool from_reply = false;  // counted from the reply of a plane case instead
};

struct Answer {
  Offset reply;
  int step = kNone;
};

struct Step {
  Offset move;
  int plies = 0;          // the game ends within this many, `move` included
  int otherwise = kNone;  // the step for every reply that is not listed
  std::vector<Answer> answers;
};

// One reply to a claim's first move, with a step whose offsets are turned or reflected.
struct Case {
  int reply = 0;
  int symmetry = 0;
  int step = kNone;
};

// One reply to a first move on the plane.
struct PlaneCase {
  Offset reply;
  int step = kNone;
};

// "`winner` wins this position". Points are numbered y * width + x.
struct Claim {
  int width = 0;
  int height = 0;
  int connect = 0;
  Rule rule = Rule::kFreestyle;
  Stone winner = kBlack;
  Stone turn = kBlack;
  std::vector<Stone> board;
  int origin = 0;
  int plies = 0;  // no game is longer
  int step = kNone;
  std::vector<Case> cases;  // if there are any, they replace the table of `step`

  // Unless `square` is 0, the claim is checked on the plane, where the winner may win only within
  // so many points of the origin. By lemma 5 it then holds on this board, and on any larger one.
  int square = 0;
  std::vector<Offset> imagined;  // the winner's stones that only the board, or only the plane, has
  // For the replies (1, 0), (1, 1), (2, 0), (2, 1) and so on. The last stands for all the rest.
  std::vector<PlaneCase> plane_cases;
  // That last case is played within `home` of the origin, and within `away` of its reply.
  int home = 0;
  int away = 0;
};

struct Certificate {
  std::vector<Step> steps;
  std::vector<Claim> claims;
};

class Reader {
 public:
  explicit Reader(std::string_view file) : bytes_(file) {
    if (file.size() > kMostBytes) throw Refusal("it is larger than 256 MB");
    if (!file.starts_with("PYEPROOF")) throw Refusal("it is not a pyengine certificate");
    at_ = 8;
    format_ = byte();
    if (format_ != 1 && format_ != 2) {
      throw Refusal("it has format " + std::to_string(format_) + ", and this checker reads 1 or 2");
    }
    at_ = std::max(at_, file.size() - 4);
    if (word() != crc32(file.substr(0, file.size() - 4))) {
      throw Refusal("it is damaged or cut short: its checksum is wrong");
    }
    bytes_.remove_suffix(4);
    at_ = 9;
  }

  Certificate read() {
    for (int count = number(kMostBytes); count > 0; --count) popular_.push_back(word());
    const int size = number(kMostBytes);
    first_step_ = at_;
    Certificate certificate;
    while (at_ < first_step_ + size) certificate.steps.push_back(step());
    require(at_ == first_step_ + size, "the last step runs over");
    for (int count = number(256); count > 0; --count) certificate.claims.push_back(claim());
    require(!certificate.claims.empty(), "it claims nothing");
    require(at_ == bytes_.size(), "bytes follow the last claim");
    return certificate;
  }

 private:
  static std::uint32_t crc32(std::string_view bytes) {
    std::uint32_t sum = ~0U;
    for (const char each : bytes) {
      sum ^= static_cast<std::uint8_t>(each);
      for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1) ^ ((sum & 1) * 0xEDB88320);
    }
    return ~sum;
  }

  void require(bool holds, const char* fault) const {
    if (!holds) throw Refusal("it is malformed at byte " + std::to_string(at_) + ": " + fault);
  }

  int byte() {
    require(at_ < bytes_.size(), "it ends too soon");
    return static_cast<std::uint8_t>(bytes_[at_++]);
  }

  std::uint32_t word() {
    std::uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 8)
      value |= static_cast<std::uint32_t>(byte()) << shift;
    return value;
  }

  // Seven bits a byte, lowest first; the top bit says that more follow.
  int number(std::size_t most) {
    std::uint64_t value = 0;
    for (int shift = 0, next = 128; next >= 128; shift += 7) {
      next = byte();
      value |= static_cast<std::uint64_t>(next & 127) << shift;
      require(value <= most && shift < 35, "a number is out of range");
    }
    return static_cast<int>(value);
  }

  Offset point(Offset from) {
    const int code = byte();
    if (code < 225) return {from.x + code % 15 - 7, from.y + code / 15 - 7, from.from_reply};
    require(code >= 254, "a point has an unknown code");
    if (code == 254) from = {0, 0, !from.from_reply};
    const int x = number(2 * kMostReach) - kMostReach;
    return {from.x + x, from.y + number(2 * kMostReach) - kMostReach, from.from_reply};
  }

  // The number of the step that starts at this place, among those read so far.
  [[nodiscard]] int step_at(std::int64_t place) const {
    const auto found = std::ranges::lower_bound(places_, place);
    require(found != places_.end() && *found == place, "a link leads to no earlier step");
    return static_cast<int>(found - places_.begin());
  }

  int link(std::int64_t from) {
    const int code = number(2 * kMostBytes);
    if (code == 0) return kNone;
    if (code % 2 == 0) return step_at(from - code / 2);
    const auto rank = static_cast<std::size_t>(code / 2);
    require(rank < popular_.size(), "a link leads to no popular step");
    return step_at(popular_[rank]);
  }

  Step step() {
    const auto place = static_cast<std::int64_t>(at_ - first_step_);
    Step step;
    step.move = point({});
    step.plies = number(kMostPlies);
    step.otherwise = link(place);
    for (int count = number(kMostSide * kMostSide * 4); count > 0; --count) {
      const Offset reply = point(step.move);
      step.answers.push_back({reply, link(place)});
      require(step.answers.back().step != kNone, "a listed reply has no step");
    }
    places_.push_back(place);
    return step;
  }

  Claim claim() {
    Claim claim;
    claim.width = number(kMostSide);
    claim.height = number(kMostSide);
    claim.connect = number(6);
    claim.rule = static_cast<Rule>(number(kRuleNames.size() - 1));
    require(std::min({claim.width, claim.height, claim.connect}) >= 3, "the game is too small");
    require(claim.rule == Rule::kFreestyle || claim.connect == 5, "this rule needs lines of five");
    claim.winner = static_cast<Stone>(number(1));
    claim.turn = static_cast<Stone>(number(1));
    claim.board.assign(claim.width * claim.height, kEmpty);
    const std::size_t last = claim.board.size() - 1;
    put(claim, kBlack);
    put(claim, kWhite);
    claim.origin = number(last);
    claim.plies = number(kMostPlies);
    claim.step = step_at(number(kMostBytes));
    for (int count = number(last + 1); count > 0; --count) {
      const int reply = number(last);
      require(claim.cases.empty() || reply > claim.cases.back().reply,
              "the cases are not in order");
      const int symmetry = number(7);
      claim.cases.push_back({reply, symmetry, step_at(number(kMostBytes))});
    }
    if (format_ == 1) return claim;
    put(claim, kOffBoard);
    claim.square = number(kMostSide);
    if (claim.square != 0) plane(claim);
    return claim;
  }

  void put(Claim& claim, Stone stone) {
    const std::size_t last = claim.board.size() - 1;
    for (int count = number(last); count > 0; --count) {
      Stone& held = claim.board[number(last)];
      require(held == kEmpty, "two stones share a point");
      held = stone;
    }
  }

  void plane(Claim& claim) {
    for (int count = number(kMostPlies); count > 0; --count) claim.imagined.push_back(point({}));
    Offset reply;
    for (int count = number(kMostReach * kMostReach / 2); count > 0; --count) {
      reply = reply.y < reply.x ? Offset{reply.x, reply.y + 1} : Offset{reply.x + 1, 0};
      claim.plane_cases.push_back({reply, step_at(number(kMostBytes))});
    }
    claim.home = number(kMostReach);
    claim.away = number(kMostReach);
  }

  std::string_view bytes_;
  int format_ = 0;
  std::size_t at_ = 0;
  std::size_t first_step_ = 0;
  std::vector<std::uint32_t> popular_;
  std::vector<std::int64_t> places_;  // where each step starts, counted from the first
};

}  // namespace verify
