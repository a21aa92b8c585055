// Which moves the root searches.
#pragma once

#include <cstdint>
#include <vector>

#include "search/request.hpp"
#include "search/searcher.hpp"

namespace pyengine {

// Best first, and never empty.
[[nodiscard]] std::vector<MoveQueue::Item> choose_root_moves(Searcher& searcher,
                                                             const Request& request);

// The most nodes that a level thinks for; 0 for no limit.
[[nodiscard]] std::uint64_t node_limit_of(int level);

}  // namespace pyengine
