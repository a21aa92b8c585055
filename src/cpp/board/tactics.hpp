// What the threats on the board decide without a search. Everything here is exact under every
// rule, and needs a scanned Position.
#pragma once

#include <cstdint>

#include "board/cells.hpp"
#include "board/position.hpp"

namespace pyengine {

struct Forced {
  // Positive: the mover wins in this many plies, and no faster. -2: it loses to the next move.
  int plies = 0;
  // The winning move; or the block of the opponent's four, which may be forbidden if plies is -2.
  Cell move = kNoCell;
};

// The cell that must be blocked after `color` plays a closed four on `cell`.
[[nodiscard]] inline Cell block_of(const Position& position, Cell cell, Color color) {
  int direction = 0;
  while (!position.line_has(cell, direction, color, kLineFour)) ++direction;
  const Window window = position.lines().window(cell, direction) | stone_bits(color);
  // The block is the first cell on one side or the other that is not ours.
  constexpr Window kEach = 0x5555555555555555;
  const Window others = ~((window >> color) & ~(window >> !color)) & kEach;
  const Window ahead = others >> (2 * kWindowCentre);
  const int gap = std::countr_zero(ahead) / 2;
  const int end = std::countr_zero(ahead & (ahead - 1)) / 2;
  const int behind = std::countl_zero(others << (64 - 2 * kWindowCentre)) / 2;
  const bool wins = content(window, gap) == 0 && position.variant().wins(color, behind + end);
  return cell + (wins ? gap : -behind - 1) * position.variant().step(direction);
}

// Does this four-three win by force? Not if the block makes a four in return, nor for certain if
// the attacker has fouls to mind.
[[nodiscard]] inline bool four_three_wins(const Position& position, Cell cell, Color color) {
  return !position.variant().has_fouls(color) &&
         !position.makes_four(block_of(position, cell, color), !color);
}

// Fives, the opponent's fours, and wins within five plies that one look at a cell shows.
// Where Black may run out of legal moves in renju, White's wins are left to the search.
[[nodiscard]] PYENGINE_INLINE Forced judge(const Position& position) {
  const Threats& threats = position.threats();
  const Color us = position.turn();
  if (threats.any(us, kWin)) return {.plies = 1, .move = threats.first(us, kWin)};
  if (threats.any(!us, kWin)) {
    if (position.has_no_move()) return {};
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
