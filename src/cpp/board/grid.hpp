// Boards from and to plain arrays of numbers, which hold a value per point in reading order.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "board/board.hpp"

namespace pyengine {

constexpr int kBlockedInGrid = 3;

// Sets up an empty board: 0 is no stone, 1 is Black, -1 or 2 is White, and 3 is blocked. Without a
// turn, Black moves if the counts are equal, and White if Black has one more. Throws
// std::invalid_argument.
void set_up_from_grid(Board& board, std::span<const std::int8_t> grid, std::optional<Color> turn);
void set_up_from_grid(Board& board, std::span<const double> grid, std::optional<Color> turn);

constexpr int kInputPlanes = 4;

// The mover's stones, the other side's, the last move, and all ones if Black is to move. A blocked
// point is in both of the first two.
void write_input_planes(const Board& board, std::span<float> planes);

}  // namespace pyengine
