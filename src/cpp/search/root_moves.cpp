#include "search/root_moves.hpp"

#include <climits>
#include <tuple>

#include "board/tactics.hpp"
#include "search/levels.hpp"

namespace pyengine {
namespace {

void add_all_moves(Position& position, MoveList& moves) {
  moves.clear();
  position.add_moves(moves, Scope::kBoard);
}

// The empty cell that sees the fewest walls, and of those the nearest to the centre.
Cell roomiest_cell(const Position& position) {
  const Variant& variant = position.variant();
  std::tuple best{INT_MAX, 0, kNoCell};
  variant.for_each_cell([&](Cell cell) {
    if (!position.empty().contains(cell)) return;
    int walls = 0;
    for (const Window window : position.lines().windows(cell)) {
      const Window key = line_key(window, kShapeReach);
      walls += std::popcount(key & key >> 1 & kEachCell);
    }
    const int dx = 2 * variant.x(cell) + 1 - variant.width();
    const int dy = 2 * variant.y(cell) + 1 - variant.height();
    best = std::min(best, {walls, dx * dx + dy * dy, cell});
  });
  return std::get<2>(best);
}

}  // namespace

// The crop of a first stone near an edge leaves out the cells that matter most.
void add_centre(const Position& position, MoveList& moves) {
  const Variant& variant = position.variant();
  if (position.stones() > 3) return;
  if (position.stones() == 0) moves.clear();
  if (position.lines().blocked_cells() != 0) {
    moves.add_once(roomiest_cell(position));
    return;
  }
  for (const int y : {(variant.height() - 1) / 2, variant.height() / 2}) {
    for (const int x : {(variant.width() - 1) / 2, variant.width() / 2}) {
      if (position.empty().contains(variant.cell(x, y))) moves.add_once(variant.cell(x, y));
    }
  }
}

bool add_sensible_moves(Position& position, MoveList& moves) {
  const Forced forced = judge(position);
  if (forced.move != kNoCell && !position.is_forbidden(forced.move)) {
    for (const Cell cell : forced.blocks()) moves.add(cell);
    return true;
  }
  const bool threatened = forced.move == kNoCell && candidates(position, moves) != 0;
  if (moves.empty()) {
    position.threats().for_each(!position.turn(), kUnstoppable, [&](Cell cell) {
      if (!position.is_forbidden(cell)) moves.add(cell);
    });
  }
  if (moves.empty()) position.add_moves(moves);
  if (moves.empty()) add_all_moves(position, moves);
  return threatened;
}

RootMoves choose_root_moves(Searcher& searcher, const Request& request) {
  Position& position = searcher.position();
  RootMoves chosen;
  MoveList moves;
  bool threatened = false;
  for (const Cell cell : request.root_moves) moves.add(cell);
  if (moves.empty()) {
    threatened = add_sensible_moves(position, moves);
    if (!threatened && searcher.selective() && request.multipv == 1) add_centre(position, moves);
    // More lines are wanted than there are sensible moves, or than a known win shows.
    if (moves.size() < request.multipv) add_all_moves(position, moves);
    if (threatened && overlook_threat(position, request, moves)) {
      threatened = false;
      chosen.overlooks = true;
    }
  }

  chosen.items.reserve(static_cast<std::size_t>(moves.size()));
  MoveQueue queue = searcher.order(moves, threatened);
  for (auto item = queue.next(); item.move != kNoCell; item = queue.next()) {
    chosen.items.push_back(item);
  }
  chosen.overlooks |= keep_considered(position, request, chosen.items);
  return chosen;
}

std::vector<int> symmetries_of(const Position& position) {
  const Variant& variant = position.variant();
  const Lines& lines = position.lines();
  std::vector<int> found;
  for (int symmetry = 1; symmetry < Variant::kSymmetries; ++symmetry) {
    bool same = true;
    variant.for_each_cell([&](Cell cell) {
      same = same && lines.at(cell) == lines.at(variant.image(cell, symmetry));
    });
    if (same) found.push_back(symmetry);
  }
  return found;
}

}  // namespace pyengine
