// Which of the loser's moves a person would play, where several last as long.
#pragma once

#include <algorithm>
#include <tuple>

#include "board/tactics.hpp"

namespace pyengine {

// Ranks the mover's replies, the most natural lowest: a block that stops the opponent's four, and
// one that does not; and then by their distance from a block that is forbidden, from the
// opponent's gravest lesser threat, or failing those from the last move.
[[nodiscard]] inline auto defence_order(const Position& position) {
  const Variant& variant = position.variant();
  const Color winner = !position.turn();
  Cell focus = position.move_to(position.ply());
  if (focus == kNoCell) focus = variant.cell(variant.width() / 2, variant.height() / 2);
  for (const Threat threat : {kDouble, kFourThree, kUnstoppable}) {
    if (!position.threats().any(winner, threat) || position.threats().any(winner, kWin)) continue;
    focus = position.threats().first(winner, threat);
  }
  const Forced forced = judge(position);
  if (forced.plies < 0 && position.is_forbidden(forced.move)) focus = forced.move;
  return [&position, &variant, winner, focus, forced](Cell reply) {
    const int dx = variant.x(reply) - variant.x(focus);
    const int dy = variant.y(reply) - variant.y(focus);
    const bool stops = forced.plies == 0 && forced.blocks().contains(reply);
    return std::tuple(!stops, !position.threats().at(reply, winner, kWin), dx * dx + dy * dy,
                      reply);
  };
}

// The most natural of all legal replies, or kNoCell if there is none.
[[nodiscard]] inline Cell natural_defence(Position& position) {
  MoveList moves;
  position.add_moves(moves, Scope::kBoard);
  return moves.empty() ? kNoCell : std::ranges::min(moves, {}, defence_order(position));
}

}  // namespace pyengine
