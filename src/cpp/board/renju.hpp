// Black's forbidden moves under renju.
#pragma once

#include <cstdint>

#include "board/lines.hpp"
#include "board/patterns.hpp"

namespace pyengine {

enum class Foul : std::uint8_t { kNone, kOverline, kDoubleFour, kDoubleThree };

// The foul that a black stone on this empty cell would be. An exact five outranks every foul.
// A three counts only if a legal move, other than a five, makes it a straight four.
[[nodiscard]] Foul foul_at(const Lines& lines, const PatternTable& table, Cell cell);

}  // namespace pyengine
