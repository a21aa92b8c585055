// Which moves the root searches.
#pragma once

#include <vector>

#include "search/request.hpp"
#include "search/searcher.hpp"

namespace pyengine {

struct RootMoves {
  std::vector<MoveQueue::Item> items;  // best first, and never empty
  bool overlooks = false;              // a weak level has left out moves that may be better
};

[[nodiscard]] RootMoves choose_root_moves(Searcher& searcher, const Request& request);

// The moves worth a search, at least one: even when all lose, these put up a fight. True if they
// answer a threat.
bool add_sensible_moves(Position& position, MoveList& moves);
// Adds the middle of a board that has at most three stones.
void add_centre(const Position& position, MoveList& moves);

// The turns and reflections that leave the stones as they are, for Variant::image().
[[nodiscard]] std::vector<int> symmetries_of(const Position& position);

}  // namespace pyengine
