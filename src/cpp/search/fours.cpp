#include "search/fours.hpp"

#include <cstdlib>

namespace pyengine {

Forced FoursSearch::attack(Cell previous) {
  int plies = 0;
  const Cell move = position_.threats().find(position_.turn(), kFour, [&](Cell cell) {
    if ((previous != kNoCell && !in_line(previous, cell)) || !leads_on(cell)) return false;
    plies = play(cell);
    return plies != 0;
  });
  return {.plies = plies, .move = move};
}

int FoursSearch::play(Cell four) {
  if (--budget_ < 0 || position_.ply() + 2 > kMaxPly || position_.empty_cells() < 3) return 0;
  const Color us = position_.turn();
  const Blocks blocks = blocks_of(position_, four, us);
  position_.make(four);
  int plies = 0;
  bool drawn = false;
  if (position_.variant().has_fouls(!us)) {
    position_.scan();
    drawn = position_.has_no_move();
    if (!drawn && position_.is_forbidden(blocks.cells[0])) plies = 3;
  }
  if (plies == 0 && !drawn) {
    plies = win_past(position_, blocks, [&] { return go_on(four); });
  }
  position_.unmake();
  if (plies != 0) note(four, plies);
  return plies;
}

PYENGINE_INLINE int FoursSearch::go_on(Cell previous) {
  const Color us = position_.turn();
  const Threats& threats = position_.threats();
  const Forced forced = judge(position_);
  if (forced.plies != 0) return std::max(forced.plies, 0);
  if (forced.move == kNoCell) return threats.any(us, kFour) ? attack(previous).plies : 0;
  // Their block made a four, so our block of that must make one too.
  for (const Cell block : forced.blocks()) {
    if (threats.at(block, us, kUnstoppable) && !position_.may_run_out(!us)) {
      if (forced.other != kNoCell) note(block, 3);
      return 3;
    }
    if (const int plies = threats.at(block, us, kFour) ? play(block) : 0; plies != 0) return plies;
  }
  return 0;
}

bool FoursSearch::in_line(Cell a, Cell b) const {
  const Variant& variant = position_.variant();
  const int dx = std::abs(variant.x(a) - variant.x(b));
  const int dy = std::abs(variant.y(a) - variant.y(b));
  return std::max(dx, dy) < variant.connect() && (dx == 0 || dy == 0 || dx == dy);
}

// Does the four also make an open two or better on another line? If not, it leads nowhere. The
// exception is White in renju, whose four may force Black to block on a forbidden point.
bool FoursSearch::leads_on(Cell four) const {
  const Color us = position_.turn();
  int lines = 0;
  for (const Window window : position_.lines().windows(four)) {
    lines += position_.table().at(window, us) >= kOpenTwo ? 1 : 0;
  }
  return lines >= 2 || position_.variant().has_fouls(!us);
}

}  // namespace pyengine
