#include "board/tactics.hpp"

#include <algorithm>
#include <utility>

namespace pyengine {
namespace {

// The empty cells of a line where a stone of `placed` changes whether `owner` would make `bit` on
// its centre. The centre is bit kMaxReach.
PYENGINE_INLINE unsigned changing(const Position& position, Window window, Color placed,
                                  Color owner, unsigned bit) {
  const int reach = position.variant().reach();
  const std::uint8_t* const threats = position.table().threats();
  const unsigned now = threats[line_key(window, reach)];
  unsigned found = 0;
#pragma GCC unroll 11
  for (int i = -kMaxReach; i <= kMaxReach; ++i) {
    if (i == 0) continue;
    const bool empty = content(window, i) == 0;
    const unsigned then = threats[line_key(window | (empty ? stone_bits(placed, i) : 0), reach)];
    found |= (((now ^ then) & for_color(bit, owner)) != 0 ? 1U : 0U) << (i + kMaxReach);
  }
  return found;
}

// Adds those cells, for one line through `cell`.
void add_changing(const Position& position, Cell cell, int direction, Color placed, Color owner,
                  unsigned bit, MoveList& moves) {
  const Window window = position.lines().window(cell, direction);
  const int step = position.variant().step(direction);
  for_each_bit(changing(position, window, placed, owner, bit), -kMaxReach,
               [&](int offset) { moves.add_once(cell + offset * step); });
}

// Caro: adds the cells that would leave the opponent's four on `cell` with other blocks.
void add_shutting(const Position& position, Cell cell, MoveList& moves) {
  const Color us = position.turn();
  const int direction = direction_of_four(position, cell, !us);
  const Window window = position.lines().window(cell, direction);
  const unsigned now = changing(position, window, us, !us, kLineFour);
  for (int i = -kMaxReach; i <= kMaxReach; ++i) {
    if (i == 0 || content(window, i) != 0) continue;
    if (changing(position, window | stone_bits(us, i), us, !us, kLineFour) == now) continue;
    moves.add_once(cell + i * position.variant().step(direction));
  }
}

// Caro: the end at which the mover can shut in the opponent's five on `cell`, or kNoCell.
Cell shutting_end(const Position& position, Cell cell) {
  const Color us = position.turn();
  Cell end = kNoCell;
  for (int direction = 0; direction < kDirections; ++direction) {
    if (!position.line_has(cell, direction, !us, kLineFive)) continue;
    const Window window = position.lines().window(cell, direction);
    const auto [behind, ahead] = run_ends(window, !us);
    const int open = content(window, ahead) == 0 ? ahead : -behind;
    const bool shuts = content(window, open) == 0 &&
                       content(window, ahead - behind - open) == 1U + us &&
                       !position.variant().wins(!us, behind + ahead - 1, true);
    if (!shuts || end != kNoCell) return kNoCell;  // no stone shuts in two lines
    end = cell + open * position.variant().step(direction);
  }
  return end;
}

// Adds the cells that take `bit` away from each of the attacker's lines through `cell`.
void add_demoting(const Position& position, Cell cell, LineBit bit, MoveList& moves) {
  const Color us = position.turn();
  for (int direction = 0; direction < kDirections; ++direction) {
    if (!position.line_has(cell, direction, !us, bit)) continue;
    add_changing(position, cell, direction, us, !us, bit, moves);
  }
}

int count_lines(const Position& position, Cell cell, Color color, LineBit bit) {
  int count = 0;
  for (int direction = 0; direction < kDirections; ++direction) {
    count += position.line_has(cell, direction, color, bit) ? 1 : 0;
  }
  return count;
}

// Each of these lists the quiet moves that stop one threat, or returns false if it is not certain.

bool stop_unstoppable(const Position& position, Cell cell, MoveList& moves) {
  const Color them = !position.turn();
  // A distant white stone can make a false three real, and so turn this cell into a foul.
  if (position.variant().has_fouls(them) && count_lines(position, cell, them, kLineThreat) > 2) {
    return false;
  }
  moves.add(cell);
  const bool open = count_lines(position, cell, them, kLineOpenFour) > 0;
  add_demoting(position, cell, open ? kLineOpenFour : kLineFour, moves);
  return true;
}

bool stop_four_three(const Position& position, Cell cell, MoveList& moves) {
  const Color us = position.turn();
  if (!four_three_wins(position, cell, !us)) return false;
  const Blocks blocks = blocks_of(position, cell, !us);
  moves.add(cell);
  for (const Cell block : blocks) moves.add(block);
  add_demoting(position, cell, kLineThreat, moves);
  // Or see to it that a forced block will be a four of our own.
  for (const Cell block : blocks) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const Pattern ours = position.table().at(position.lines().window(block, direction), us);
      if (ours >= kClosedThree) add_changing(position, block, direction, us, us, kLineFour, moves);
    }
  }
  if (position.variant().is_caro()) add_shutting(position, cell, moves);
  return true;
}

// The moves that stop every one of the opponent's threats of one kind.
template <typename Stop>
bool stop_all(const Position& position, Threat threat, Stop stop, MoveList& moves) {
  bool restricted = false;
  position.threats().for_each(!position.turn(), threat, [&](Cell cell) {
    if (!restricted) {
      restricted = stop(position, cell, moves);
      return;
    }
    MoveList others;
    if (stop(position, cell, others)) moves.keep_if([&](Cell at) { return others.contains(at); });
  });
  return restricted;
}

}  // namespace

Blocks caro_blocks_of(const Position& position, Cell cell, Color color) {
  const int direction = direction_of_four(position, cell, color);
  const Window window = position.lines().window(cell, direction);
  Blocks blocks;
  for_each_bit(changing(position, window, !color, color, kLineFour), -kMaxReach, [&](int offset) {
    blocks = {{cell + offset * position.variant().step(direction), blocks.cells[0]}};
  });
  return blocks;
}

Forced caro_blocks(const Position& position) {
  Blocks common;
  Cell five = kNoCell;
  position.threats().for_each(!position.turn(), kWin, [&](Cell cell) {
    const Blocks own{{cell, shutting_end(position, cell)}};
    if (std::exchange(five, cell) == kNoCell) common = own;
    for (Cell& block : common.cells) block = own.contains(block) ? block : kNoCell;
  });
  const auto [move, other] = common.cells;
  if (move != kNoCell) return {.move = move, .other = other};
  return other != kNoCell ? Forced{.move = other} : Forced{.plies = -2, .move = five};
}

int defences(const Position& position, MoveList& moves) {
  const Threats& threats = position.threats();
  const Color us = position.turn();
  moves.clear();
  int plies = 0;
  if (threats.any(!us, kUnstoppable)) {
    if (stop_all(position, kUnstoppable, stop_unstoppable, moves)) plies = 4;
  } else if (threats.any(!us, kFourThree)) {
    if (stop_all(position, kFourThree, stop_four_three, moves)) plies = 6;
  }
  if (plies == 0) return 0;
  if (position.may_run_out(us)) {
    moves.clear();
    return 0;
  }
  moves.keep_if(
      [&](Cell cell) { return !threats.at(cell, us, kFour) && !position.is_forbidden(cell); });
  if (threats.any(us, kFour)) threats.for_each(us, kFour, [&](Cell cell) { moves.add(cell); });
  return plies;
}

int candidates(Position& position, MoveList& moves) {
  const int plies = defences(position, moves);
  if (plies != 0) return plies;
  position.add_moves(moves);
  if (moves.empty()) position.add_moves(moves, Scope::kOutside);
  return 0;
}

}  // namespace pyengine
