// Shapes: a dense number for each way that the eight cells around an empty one on a line can look.
// Tables indexed by it stay in the first-level cache, where those indexed by line_key() do not.
//
// Read outwards, the four cells of one side are a number in base 3. A wall counts 3, and has only
// walls behind it, so the 121 possible sides are exactly 0 to 120. A line read backwards is the
// same line, so a shape is an unordered pair of sides. Shape 0 stands for a stone or a wall.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/lines.hpp"
#include "board/simd.hpp"

namespace pyengine {

using Shape = std::uint16_t;

constexpr int kShapeReach = 4;
constexpr int kShapes = 121 * 122 / 2 + 1;

// From the two bits of each cell of both sides, lowest cell first. For numbers or for vectors.
template <typename Number>
[[nodiscard]] PYENGINE_INLINE Number shape_of_sides(Number before, Number after) {
  const Number pairs_before = 3 * (before & 0x33) + ((before >> 2) & 0x33);
  const Number pairs_after = after - ((after >> 2) & 0x33);
  const Number one = 9 * (pairs_before & 15) + (pairs_before >> 4);
  const Number other = pairs_after - 7 * (pairs_after >> 4);
  const Number high = simd::max(one, other);
  return ((high * (high + 1)) >> 1) + simd::min(one, other) + 1;
}

// `key` is a line_key() of kShapeReach.
[[nodiscard]] inline Shape shape_of_key(unsigned key) {
  return static_cast<Shape>((key & 0x300) != 0 ? 0 : shape_of_sides(key & 0xFF, key >> 10));
}

[[nodiscard]] inline Shape shape_of(Window window) {
  return shape_of_key(line_key(window, kShapeReach));
}

// The shapes of the 32 cells that a stone changes.
class alignas(64) Shapes {
 public:
  // `windows` are the stone's four lines.
  PYENGINE_INLINE void compute(const Windows& windows) {
    using simd::I16;
    using simd::U16;
    // A 64-bit lane makes the four shapes on one side of the stone, on one line.
    constexpr int kLanes = simd::kBytes / 8;
    const auto to_the_top = simd::as<U16>(simd::U64{} + 0x0001000400100040);
#pragma GCC unroll 4
    for (int first = 0; first < 2 * kDirections; first += kLanes) {
      simd::U64 cells{};
      simd::U64 shifts{};
#pragma GCC unroll 8
      for (int lane = 0; lane < kLanes; ++lane) {
        cells[lane] = windows[(first + lane) % kDirections];
        shifts[lane] = 2 * (kWindowCentre - (first + lane < kDirections ? 8 : 3));
      }
      cells >>= shifts;
      const auto before = simd::as<I16>((simd::spread_low_word(cells) * to_the_top) >> 6);
      const auto after = simd::as<I16>((simd::spread_low_word(cells >> 8) * to_the_top) >> 8);
      simd::store(&shapes_[4 * first], shape_of_sides(before, after) & (before < 0x100));
    }
  }

  // Of the cell `offset` cells along a line from the stone: -4 to 4, and not 0.
  [[nodiscard]] PYENGINE_INLINE Shape at(int direction, int offset) const {
    return shapes_[4 * direction + (offset < 0 ? offset + 4 : offset + 15)];
  }

 private:
  std::array<Shape, std::size_t{2} * kShapeReach * kDirections> shapes_{};
};

}  // namespace pyengine
