#include "board/grid.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace pyengine {
namespace {

[[noreturn]] void refuse_grid_value(double value, int index, int width) {
  std::array<char, 32> number{};
  static_cast<void>(std::snprintf(number.data(), number.size(), "%.10g", value));
  throw std::invalid_argument(
      "the grid holds " + std::string(number.data()) + " at [" + std::to_string(index / width) +
      ", " + std::to_string(index % width) +
      "]: use 0 for empty, 1 for Black, -1 or 2 for White, and 3 for blocked");
}

Color turn_from_counts(std::size_t black, std::size_t white) {
  if (black == white) return kBlack;
  if (black == white + 1) return kWhite;
  throw std::invalid_argument(std::to_string(black) + " black and " + std::to_string(white) +
                              " white stones do not say whose move it is: pass turn=");
}

template <typename Number>
void read_grid(Board& board, std::span<const Number> grid, std::optional<Color> turn) {
  assert(std::ssize(grid) == board.variant().area());
  std::array<std::array<int, std::size_t{kMaxSide} * kMaxSide>, 2> stones;
  std::array<std::size_t, 2> counts{};
  std::vector<int> blocked;
  std::size_t twos = 0;
  for (int index = 0; index < std::ssize(grid); ++index) {
    const Number value = grid[index];
    if (value == 0) continue;
    if (value == kBlockedInGrid) {
      blocked.push_back(index);
      continue;
    }
    if (value != 1 && value != -1 && value != 2) {
      refuse_grid_value(value, index, board.variant().width());
    }
    const Color color = value == 1 ? kBlack : kWhite;
    stones[color][counts[color]++] = index;
    twos += value == 2 ? 1 : 0;
  }
  if (twos != 0 && twos != counts[kWhite]) {
    throw std::invalid_argument("the grid holds both -1 and 2: use one of them for White");
  }
  board.set_up({stones[kBlack].data(), counts[kBlack]}, {stones[kWhite].data(), counts[kWhite]},
               turn ? *turn : turn_from_counts(counts[kBlack], counts[kWhite]), blocked);
}

}  // namespace

void set_up_from_grid(Board& board, std::span<const std::int8_t> grid, std::optional<Color> turn) {
  read_grid(board, grid, turn);
}

void set_up_from_grid(Board& board, std::span<const double> grid, std::optional<Color> turn) {
  read_grid(board, grid, turn);
}

void write_input_planes(const Board& board, std::span<float> planes) {
  const Variant& variant = board.variant();
  const auto area = static_cast<std::size_t>(variant.area());
  assert(planes.size() == kInputPlanes * area);
  std::ranges::fill(planes.first(3 * area), 0.0F);
  std::ranges::fill(planes.last(area), board.turn() == kBlack ? 1.0F : 0.0F);
  variant.for_each_cell([&](Cell cell) {
    const unsigned held = board.lines().at(cell);
    if (held == 0) return;
    planes[variant.index(cell)] = static_cast<float>(held >> board.turn() & 1);
    planes[area + variant.index(cell)] = static_cast<float>(held >> !board.turn() & 1);
  });
  if (board.recent(0) != kNoCell) planes[2 * area + variant.index(board.recent(0))] = 1;
}

}  // namespace pyengine
