// What the threats on the board decide without a search. Everything here is exact under every
// rule, and needs a scanned Position.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/cells.hpp"
#include "board/position.hpp"

namespace pyengine {

// The cells that answer a four. There is one; but in caro, a five that has an enemy stone at one
// end can also be shut in at the other.
struct Blocks {
  std::array<Cell, 2> cells{kNoCell, kNoCell};

  [[nodiscard]] const Cell* begin() const { return cells.data(); }
  [[nodiscard]] const Cell* end() const { return cells.data() + (cells[1] == kNoCell ? 1 : 2); }
  [[nodiscard]] bool contains(Cell cell) const { return cell == cells[0] || cell == cells[1]; }
};

struct Forced {
  // Positive: the mover wins in this many plies, and no faster. -2: it loses to the next move.
  int plies = 0;
  // The winning move; or the block of the opponent's four, which may be forbidden if plies is -2.
  Cell move = kNoCell;
  // In caro, a second block.
  Cell other = kNoCell;

  // Where there is a move and plies is 0.
  [[nodiscard]] Blocks blocks() const { return {{move, other}}; }
};

// The direction of the closed four that `color` would make on `cell`.
[[nodiscard]] inline int direction_of_four(const Position& position, Cell cell, Color color) {
  int direction = 0;
  while (!position.line_has(cell, direction, color, kLineFour)) ++direction;
  return direction;
}

// The cell that must be blocked after `color` plays a closed four on `cell`. Not for caro.
[[nodiscard]] inline Cell block_of(const Position& position, Cell cell, Color color) {
  const int direction = direction_of_four(position, cell, color);
  const Window window = position.lines().window(cell, direction);
  // The block is the first cell on one side or the other that is not ours.
  const auto [behind, gap] = run_ends(window, color);
  const int end = run_ends(window | stone_bits(color, gap), color).ahead;
  const bool wins = content(window, gap) == 0 && position.variant().wins(color, behind + end - 1);
  return cell + (wins ? gap : -behind) * position.variant().step(direction);
}

// What blocks_of() and judge() do in caro. The second needs an opponent who could make five.
[[nodiscard]] Blocks caro_blocks_of(const Position& position, Cell cell, Color color);
[[nodiscard]] Forced caro_blocks(const Position& position);

// block_of() under any rule.
[[nodiscard]] inline Blocks blocks_of(const Position& position, Cell cell, Color color) {
  if (position.variant().is_caro()) return caro_blocks_of(position, cell, color);
  return {{block_of(position, cell, color), kNoCell}};
}

// The plies in which a four that was just played wins, itself included; or 0 if a block holds.
// `go_on` gives the same for the position after a block.
template <class GoOn>
[[nodiscard]] PYENGINE_INLINE int win_past(Position& position, const Blocks& blocks, GoOn go_on) {
  int plies = 0;
  for (const Cell block : blocks) {
    position.make(block);
    position.scan();
    const int rest = go_on();
    position.unmake();
    if (rest == 0) return 0;
    plies = std::max(plies, rest + 2);
  }
  return plies;
}

// Does this four-three win by force? Not if a block makes a four in return, nor for certain if
// the attacker has fouls to mind.
[[nodiscard]] inline bool four_three_wins(const Position& position, Cell cell, Color color) {
  if (position.variant().has_fouls(color)) return false;
  const auto [block, other] = blocks_of(position, cell, color).cells;
  return !position.makes_four(block, !color) &&
         (other == kNoCell || !position.makes_four(other, !color));
}

// Fives, the opponent's fours, and wins within five plies that one look at a cell shows.
// Where Black may run out of legal moves in renju, White's wins are left to the search.
[[nodiscard]] PYENGINE_INLINE Forced judge(const Position& position) {
  const Threats& threats = position.threats();
  const Color us = position.turn();
  if (threats.any(us, kWin)) return {.plies = 1, .move = threats.first(us, kWin)};
  if (threats.any(!us, kWin)) {
    if (position.has_no_move()) return {};
    if (position.variant().is_caro()) return caro_blocks(position);
    Forced forced;
    threats.for_each(!us, kWin, [&](Cell cell) {
      forced = {.plies = forced.move == kNoCell ? 0 : -2, .move = cell};
    });
    if (position.is_forbidden(forced.move)) forced.plies = -2;
    return forced;
  }
  if (!threats.any(us, kUnstoppable) && !threats.any(us, kDouble)) return {};
  if (position.may_run_out(!us)) return {};
  if (threats.any(us, kUnstoppable)) return {.plies = 3, .move = threats.first(us, kUnstoppable)};
  // Fouls can spoil Black's follow-up, and give White something faster: leave those to the search.
  if (position.variant().rule() == Rule::kRenju && (us == kBlack || !threats.fouls().empty())) {
    return {};
  }
  if (threats.any(us, kFourThree)) {
    const Cell cell =
        threats.find(us, kFourThree, [&](Cell at) { return four_three_wins(position, at, us); });
    if (cell != kNoCell) return {.plies = 5, .move = cell};
  }
  // With no four on the other side, a four-three has won above: this is a double three.
  if (!threats.any(!us, kFour)) return {.plies = 5, .move = threats.first(us, kDouble)};
  return {};
}

// judge(), and the four-threes that it leaves to the search: what beats any move that defences()
// leaves out.
[[nodiscard]] inline Forced short_win(const Position& position) {
  const Forced forced = judge(position);
  const Color us = position.turn();
  if (forced.move != kNoCell || position.may_run_out(!us)) return forced;
  const Cell cell = position.threats().find(
      us, kFourThree, [&](Cell at) { return four_three_wins(position, at, us); });
  return {.plies = cell == kNoCell ? 0 : 5, .move = cell};
}

// If the opponent threatens an unstoppable four or a winning four-three, fills `moves` with a
// complete set of legal defences, the mover's own fours included, and returns the plies within
// which every other move loses: 4 or 6. Otherwise returns 0. judge() must have found nothing.
[[nodiscard]] int defences(const Position& position, MoveList& moves);

// Every legal move that is not known to lose at once, inside the crop unless it is a defence.
// Under a threat, returns the plies within which the moves left out lose (4 or 6); otherwise 0.
// The list is empty only if all moves lose, or none is legal.
int candidates(Position& position, MoveList& moves);

}  // namespace pyengine
