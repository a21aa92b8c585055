#include "board/renju.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace pyengine {
namespace {

template <typename Patterns>
bool makes_five(const Lines& lines, const Patterns& table, Cell cell) {
  const Windows windows = lines.windows(cell);
  return std::any_of(windows.begin(), windows.end(),
                     [&](Window window) { return table.at(window, kBlack) == kFive; });
}

bool makes_overline(Window window) {
  int run = 1;
  for (const int towards : {-1, 1}) {
    for (int i = 1; i <= kMaxReach && content(window, towards * i) == 1U + kBlack; ++i) ++run;
  }
  return run > 5;
}

// The foul that one look at the cell's lines shows. kDoubleThree is only a suspicion, since a
// three may be false. Sets a bit in `threes` for each direction that has one.
template <typename Patterns>
Foul apparent_foul(const Windows& windows, const Patterns& table, unsigned& threes) {
  int fours = 0;
  bool overline = false;
  for (int direction = 0; direction < kDirections; ++direction) {
    const Pattern pattern = table.at(windows[direction], kBlack);
    if (pattern == kFive) return Foul::kNone;
    if (pattern == kFoul) {
      overline = overline || makes_overline(windows[direction]);
      fours += 2;
    }
    fours += is_four(pattern) ? 1 : 0;
    threes |= is_open_three(pattern) ? 1U << direction : 0;
  }
  if (overline) return Foul::kOverline;
  if (fours >= 2) return Foul::kDoubleFour;
  return std::popcount(threes) >= 2 ? Foul::kDoubleThree : Foul::kNone;
}

// Tells real threes from false ones, by trying stones on its own copy of the lines.
template <typename Patterns>
class ThreeTester {
 public:
  ThreeTester(const Lines& lines, const Patterns& table, Watchdog* watchdog)
      : lines_(lines), table_(table), watchdog_(watchdog) {}

  // Are two of these threes real?
  bool two_are_real(Cell cell, const Windows& windows, unsigned threes) {
    lines_.flip(cell, kBlack);
    int needed = 2;
    for (; needed > 0 && std::popcount(threes) >= needed; threes &= threes - 1) {
      const int direction = std::countr_zero(threes);
      needed -= is_real(cell, direction, windows[direction]) ? 1 : 0;
    }
    lines_.flip(cell, kBlack);
    return needed == 0;
  }

 private:
  // The stone is on `cell`; `window` is that cell's line from before it was placed.
  bool is_real(Cell cell, int direction, Window window) {
    for (int offset = -3; offset <= 3; ++offset) {
      if (offset == 0 || content(window, offset) != 0) continue;
      if (table_.at(window | stone_bits(kBlack, offset), kBlack) != kOpenFour) continue;
      const Cell next = cell + offset * lines_.variant().step(direction);
      if (!makes_five(lines_, table_, next) && is_legal(next)) return true;
    }
    return false;
  }

  bool is_legal(Cell cell) {
    if (watchdog_ != nullptr) watchdog_->tick();
    const Windows windows = lines_.windows(cell);
    unsigned threes = 0;
    const Foul foul = apparent_foul(windows, table_, threes);
    return foul == Foul::kDoubleThree ? !two_are_real(cell, windows, threes) : foul == Foul::kNone;
  }

  Lines lines_;
  const Patterns& table_;
  Watchdog* watchdog_;
};

}  // namespace

template <typename Patterns>
Foul foul_at(const Lines& lines, const Patterns& table, Cell cell, Watchdog* watchdog) {
  assert(lines.variant().rule() == Rule::kRenju && lines.is_empty(cell));
  if (watchdog != nullptr) watchdog->tick();
  const Windows windows = lines.windows(cell);
  unsigned threes = 0;
  const Foul foul = apparent_foul(windows, table, threes);
  if (foul != Foul::kDoubleThree) return foul;
  const bool real = ThreeTester(lines, table, watchdog).two_are_real(cell, windows, threes);
  return real ? Foul::kDoubleThree : Foul::kNone;
}

template Foul foul_at(const Lines&, const PatternTable&, Cell, Watchdog*);
template Foul foul_at(const Lines&, const PatternMemo&, Cell, Watchdog*);

// Every foul takes four other black stones or more, on lines that have room for five.
bool stays_legal(const Lines& lines, Cell cell) {
  int stones = 0;
  for (const Window window : lines.windows(cell)) {
    int room = 1;
    int on_line = 0;
    for (const int towards : {-1, 1}) {
      for (int i = 1; i <= kMaxReach && content(window, towards * i) <= 1U + kBlack; ++i) {
        ++room;
        on_line += content(window, towards * i) == 0 ? 0 : 1;
      }
    }
    stones += room >= 5 ? on_line : 0;
  }
  return stones + 2 < 4;
}

}  // namespace pyengine
