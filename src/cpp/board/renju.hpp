// Black's forbidden moves under renju.
#pragma once

#include <cstdint>

#include "base/watchdog.hpp"
#include "board/lines.hpp"
#include "board/patterns.hpp"

namespace pyengine {

enum class Foul : std::uint8_t { kNone, kOverline, kDoubleFour, kDoubleThree };

// The foul that a black stone on this empty cell would be. An exact five outranks every foul.
// A three counts only if a legal move, other than a five, makes it a straight four. That move
// may be a double three in its turn, so on a contrived board the question branches without end in
// sight. Each step of it ticks the watchdog. `table` is a PatternTable or a PatternMemo.
template <typename Patterns>
[[nodiscard]] Foul foul_at(const Lines& lines, const Patterns& table, Cell cell,
                           Watchdog* watchdog = nullptr);

// True only if Black may still play this empty cell after any two more black stones, and any
// white ones, are placed elsewhere.
[[nodiscard]] bool stays_legal(const Lines& lines, Cell cell);

}  // namespace pyengine
