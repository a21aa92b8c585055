// What a move does, in words for a beginner.
#pragma once

#include <string>

#include "board/board.hpp"
#include "search/limits.hpp"
#include "search/settings.hpp"

namespace pyengine {

// The time only guards against a renju board whose fouls are contrived to be slow.
constexpr Limits kExplainLimits{.nodes = 30'000, .time = 2};

// A sentence whose subject is the move, which must be legal: "blocks an open three", "makes a
// four-three and wins in 3 moves". It names a win, a loss or a draw only if it has proved one
// within the limits, on this thread and with memory of its own.
[[nodiscard]] std::string explain(const Board& board, Cell move, const Settings& settings,
                                  const Limits& limits = kExplainLimits);
// The same with no search: only what the stones show.
[[nodiscard]] std::string explain(const Board& board, Cell move);

}  // namespace pyengine
