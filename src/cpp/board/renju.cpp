#include "board/renju.hpp"

#include <algorithm>

namespace pyengine {
namespace {

bool makes_five(const Lines& lines, const PatternTable& table, Cell cell) {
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

// `after` holds the stone on `cell`; `window` is that cell's line from before it was placed.
bool is_real_three(const Lines& after, const PatternTable& table, Cell cell, int direction,
                   Window window) {
  for (int offset = -3; offset <= 3; ++offset) {
    if (offset == 0 || content(window, offset) != 0) continue;
    if (table.at(window | stone_bits(kBlack, offset), kBlack) != kOpenFour) continue;
    const Cell next = cell + offset * after.variant().step(direction);
    if (!makes_five(after, table, next) && foul_at(after, table, next) == Foul::kNone) return true;
  }
  return false;
}

}  // namespace

Foul foul_at(const Lines& lines, const PatternTable& table, Cell cell) {
  const Windows windows = lines.windows(cell);
  int fours = 0;
  int threes = 0;
  bool overline = false;
  for (const Window window : windows) {
    const Pattern pattern = table.at(window, kBlack);
    if (pattern == kFive) return Foul::kNone;
    if (pattern == kFoul) {
      overline = overline || makes_overline(window);
      fours += 2;
    }
    fours += is_four(pattern) ? 1 : 0;
    threes += is_open_three(pattern) ? 1 : 0;
  }
  if (overline) return Foul::kOverline;
  if (fours >= 2) return Foul::kDoubleFour;
  if (threes < 2) return Foul::kNone;

  Lines after = lines;
  after.flip(cell, kBlack);
  int real = 0;
  for (int direction = 0; direction < kDirections && real < 2; ++direction) {
    const Window window = windows[direction];
    if (!is_open_three(table.at(window, kBlack))) continue;
    real += is_real_three(after, table, cell, direction, window) ? 1 : 0;
  }
  return real >= 2 ? Foul::kDoubleThree : Foul::kNone;
}

}  // namespace pyengine
