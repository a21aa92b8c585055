// The shapes of every cell of a board at once, for setting a position up from scratch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "board/lines.hpp"
#include "board/shapes.hpp"

namespace pyengine {

class BoardShapes {
 public:
  // The same as shape_of() for each cell's four windows, but a vector of cells at a time.
  void compute(const Lines& lines) {
    using simd::I16;
    const Variant& variant = lines.variant();
    if (lines.blocked_cells() != 0) {  // the vectors would see past them
      variant.for_each_cell([&](Cell cell) {
        for (int direction = 0; direction < kDirections; ++direction) {
          shapes_[direction][cell] = shape_of(lines.window(cell, direction));
        }
      });
      return;
    }
    const int end = 64 * variant.words();
    std::array<std::int16_t, kMaxCells + 2 * kGuardCells> padded;
    std::fill_n(padded.begin(), end + 2 * kGuardCells, std::int16_t{kWall});
    std::int16_t* const contents = &padded[kGuardCells];
    for (int y = 0; y < variant.height(); ++y) {
      for (int x = 0; x < variant.width(); x += kMaxReach * 2) {
        const Cell first = variant.cell(x, y);
        const Window window = lines.window(first, 0);  // past the row's end it holds walls
        for (int i = 0; i < kMaxReach * 2; ++i) {
          contents[first + i] = static_cast<std::int16_t>(content(window, i));
        }
      }
    }
    for (int direction = 0; direction < kDirections; ++direction) {
      const int step = variant.step(direction);
      for (Cell cell = 0; cell < end; cell += simd::kBytes / 2) {
        const auto at = [&](int offset) {
          return simd::load<I16>(contents + cell + offset * step);
        };
        const I16 before = at(-4) | at(-3) << 2 | at(-2) << 4 | at(-1) << 6;
        const I16 after = at(1) | at(2) << 2 | at(3) << 4 | at(4) << 6;
        simd::store(&shapes_[direction][cell], shape_of_sides(before, after) & (at(0) == 0));
      }
    }
  }

  [[nodiscard]] Shape at(Cell cell, int direction) const { return shapes_[direction][cell]; }

 private:
  alignas(64) std::array<std::array<Shape, kMaxCells>, kDirections> shapes_{};
};

}  // namespace pyengine
