#include "board/reasons.hpp"

#include <algorithm>
#include <bit>

#include "board/cells.hpp"
#include "board/renju.hpp"

namespace pyengine {
namespace {

// Finds the threats that begin with one stone, and run on from it in one direction.
class ThreatReader {
 public:
  ThreatReader(const Lines& lines, Cell first, int direction, Color color)
      : lines_(lines),
        table_(RefereePatterns::of(lines.variant())),
        first_(first),
        direction_(direction),
        color_(color) {}

  void add_to(std::vector<LineThreat>& threats) const {
    const Window window = lines_.window(first_, direction_);
    for (const Pattern aim : {kFive, kOpenFour}) {
      for (const Offsets stones : groups(window, aim)) {
        threats.push_back(describe(window, aim, stones));
      }
    }
  }

 private:
  using Offsets = unsigned;  // a bit for each cell of the line; the first stone is kWindowCentre

  [[nodiscard]] Cell cell_at(int offset) const {
    return first_ + offset * lines_.variant().step(direction_);
  }

  // The stones with which one more, on this cell, would make `aim`; or none.
  [[nodiscard]] Offsets group(Window window, Pattern aim, int offset) const {
    const Window there = offset < 0 ? window << (-2 * offset) : window >> (2 * offset);
    if (content(there) != 0 || table_.at(there, color_) != aim) return 0;
    const int count = lines_.variant().connect() - (aim == kFive ? 1 : 2);
    const auto [behind, ahead] = run_ends(there, color_);
    // Two fours in one line, as in X.XXX.X, also pass for an open four in the table.
    if (behind + ahead - 2 < count || !may_play(lines_, cell_at(offset), color_)) return 0;
    // Of a run that is longer than a win needs, take the stones of the longer side first.
    const int before =
        behind >= ahead ? std::min(behind - 1, count) : std::max(0, count - ahead + 1);
    const int bit = kWindowCentre + offset;
    return (((2U << count) - 1) << (bit - before)) ^ (1U << bit);
  }

  [[nodiscard]] std::vector<Offsets> groups(Window window, Pattern aim) const {
    std::vector<Offsets> found;
    for (int offset = -1; offset < lines_.variant().connect(); ++offset) {
      const Offsets stones = group(window, aim, offset);
      const bool is_new = std::find(found.begin(), found.end(), stones) == found.end();
      if (is_new && std::countr_zero(stones) == kWindowCentre) found.push_back(stones);
    }
    return found;
  }

  [[nodiscard]] bool can_make(Window window, Pattern aim, Offsets stones) const {
    for (int offset = -1; offset < lines_.variant().connect(); ++offset) {
      if (group(window, aim, offset) == stones) return true;
    }
    return false;
  }

  [[nodiscard]] LineThreat describe(Window window, Pattern aim, Offsets stones) const {
    LineThreat threat;
    threat.kind = aim == kFive ? kOpenFour : kOpenThree;
    threat.direction = direction_;
    for_each_bit(stones, -kWindowCentre, [&](int at) { threat.stones.push_back(cell_at(at)); });
    for (int offset = -kMaxReach; offset <= kMaxReach; ++offset) {
      if (content(window, offset) != 0) continue;
      if (can_make(window | stone_bits(!color_, offset), aim, stones)) continue;
      if (aim == kFive) threat.kind = kClosedFour;
      if (may_play(lines_, cell_at(offset), !color_)) threat.defences.push_back(cell_at(offset));
    }
    return threat;
  }

  const Lines& lines_;
  const RefereePatterns& table_;
  Cell first_;
  int direction_;
  Color color_;
};

// As the three of ..XXX.X is.
bool is_part_of(const LineThreat& part, const LineThreat& whole) {
  return part.direction == whole.direction && part.stones.size() < whole.stones.size() &&
         std::ranges::includes(whole.stones, part.stones);
}

std::string how_it_ended(State state) {
  if (state == State::kBlackWon) return "Black has won";
  return state == State::kWhiteWon ? "White has won" : "it is a draw";
}

}  // namespace

const char* LineThreat::name() const {
  if (kind == kOpenThree) return "open three";
  return kind == kOpenFour ? "open four" : "four";
}

std::vector<LineThreat> threats_of(const Lines& lines, Color color) {
  const RefereePatterns& table = RefereePatterns::of(lines.variant());
  std::vector<LineThreat> threats;
  lines.variant().for_each_cell([&](Cell cell) {
    if (!lines.holds(cell, color)) return;
    for (int direction = 0; direction < kDirections; ++direction) {
      if (table.at(lines.window(cell, direction) ^ stone_bits(color), color) < kOpenThree) continue;
      ThreatReader(lines, cell, direction, color).add_to(threats);
    }
  });
  std::stable_sort(threats.begin(), threats.end(),
                   [](const LineThreat& a, const LineThreat& b) { return a.kind > b.kind; });
  std::vector<LineThreat> kept;
  for (LineThreat& threat : threats) {
    const auto covers = [&](const LineThreat& graver) { return is_part_of(threat, graver); };
    if (std::ranges::none_of(kept, covers)) kept.push_back(std::move(threat));
  }
  return kept;
}

std::vector<LineThreat> threats_of(const Board& board, Color color) {
  if (board.state() != State::kPlaying) return {};
  return threats_of(board.lines(), color);
}

bool may_play(const Lines& lines, Cell cell, Color color) {
  const Variant& variant = lines.variant();
  return !variant.has_fouls(color) ||
         foul_at(lines, RefereePatterns::of(variant), cell) == Foul::kNone;
}

std::string point_name(const Variant& variant, Cell cell) {
  constexpr int kLetters = 26;
  const int x = variant.x(cell);
  std::string name(x < kLetters ? 0 : 1, 'a');
  name += static_cast<char>('a' + x % kLetters);
  return name + std::to_string(variant.y(cell) + 1);
}

std::string color_name(Color color) { return color == kBlack ? "Black" : "White"; }

std::string why_illegal(const Board& board, int x, int y) {
  const Variant& variant = board.variant();
  if (!variant.contains(x, y)) {
    return "that point is off the board, which runs from a1 to " +
           point_name(variant, variant.cell_at(variant.area() - 1));
  }
  const Cell cell = variant.cell(x, y);
  const std::string point = point_name(variant, cell);
  const std::string foul = point + " is forbidden to Black in renju: it would make ";
  switch (board.refusal(x, y)) {
    case Refusal::kGameOver:
      return "the game is over: " + how_it_ended(board.state());
    case Refusal::kOccupied:
      return point + " is occupied by a " +
             (board.lines().holds(cell, kBlack) ? "black" : "white") + " stone";
    case Refusal::kBlocked:
      return point + " is blocked: neither side may play there";
    case Refusal::kOverline:
      return foul + "more than five in a row (an overline)";
    case Refusal::kDoubleFour:
      return foul + "two fours at once (a double four)";
    case Refusal::kDoubleThree:
      return foul + "two open threes at once (a double three)";
    default:
      return "";
  }
}

}  // namespace pyengine
