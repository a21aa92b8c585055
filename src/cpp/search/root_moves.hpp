// Which moves the root searches, and how a level or a temperature makes its choice vary.
#pragma once

#include <cstdint>
#include <vector>

#include "search/request.hpp"
#include "search/searcher.hpp"

namespace pyengine {

// Best first, and never empty.
[[nodiscard]] std::vector<MoveQueue::Item> choose_root_moves(Searcher& searcher,
                                                             const Request& request);

// The moves worth a search, at least one: even when all lose, these put up a fight. True if they
// answer a threat.
bool add_sensible_moves(Position& position, MoveList& moves);
// Adds the middle of a board that has at most three stones.
void add_centre(const Position& position, MoveList& moves);

// Points to add to a root move's score, drawn from the request's seed. They have a Gumbel
// distribution, so taking the highest sum picks each move with odds of e^(score / temperature).
[[nodiscard]] int luck_of(const Request& request, const Position& position, Cell move);

// The most nodes that a level thinks for; 0 for no limit.
[[nodiscard]] std::uint64_t node_limit_of(int level);

}  // namespace pyengine
