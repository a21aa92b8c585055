// A pairing gives each line two of its cells, and puts no cell in two pairs. Answering one cell of
// a pair with the other then blocks every line. One pair may serve several lines.
#pragma once

#include <optional>

#include "solver/line_set.hpp"

namespace pyengine {

// The cells of a pairing, if a short search finds one. Each pair that is tried takes one from
// `steps`, and the search ends when they run out.
[[nodiscard]] std::optional<LineSet::Mask> find_pairing(const LineSet& lines, int& steps);

}  // namespace pyengine
