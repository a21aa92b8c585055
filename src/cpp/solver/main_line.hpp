// The play that a ProofWriter's steps lead to.
#pragma once

#include <cstdint>
#include <vector>

#include "board/board.hpp"

namespace pyengine {

// The winner's moves against the longest defence, up to the winning stone. Of defences that last as
// long, it takes the most natural. Throws a std::logic_error if the steps do not fit the board.
[[nodiscard]] std::vector<Cell> main_line(Board board, const std::vector<std::int32_t>& steps,
                                          int first_step);

}  // namespace pyengine
