#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "board/tactics.hpp"

namespace pyengine {

inline void require_fit(bool fits) {
  if (!fits) throw std::invalid_argument("it does not fit its position");
}

// The short win that a ProofWriter's steps leave unsaid. The writer has made sure that Black will
// have legal moves to the end of it, which short_win() may no longer see a move or two later.
[[nodiscard]] Forced unsaid_win(const Position& position);

// A certificate for the steps of a ProofWriter, from the one at `first`. It spells out the short
// wins that those leave unsaid. Throws std::invalid_argument if they do not fit the board.
[[nodiscard]] std::string certify(const Board& board, const std::vector<std::int32_t>& steps,
                                  int first);

}  // namespace pyengine
