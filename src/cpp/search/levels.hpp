// The levels below full strength, and the temperature: how the choice of move errs and varies.
#pragma once

#include <cstdint>
#include <vector>

#include "board/position.hpp"
#include "search/ordering.hpp"
#include "search/request.hpp"

namespace pyengine {

// The most nodes that a level thinks for; 0 for no limit.
[[nodiscard]] std::uint64_t node_limit_of(int level);

// Now and then replaces the answers to a threat with the moves of someone who has not seen it.
// True if it did.
bool overlook_threat(Position& position, const Request& request, MoveList& moves);

// Keeps only the moves that occur to the level. True if it dropped any.
bool keep_considered(const Position& position, const Request& request,
                     std::vector<MoveQueue::Item>& items);

// Points to add to a root move's score, drawn from the request's seed. They have a Gumbel
// distribution, so taking the highest sum picks each move with odds of e^(score / temperature).
[[nodiscard]] int luck_of(const Request& request, const Position& position, Cell move);

}  // namespace pyengine
