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

#include "base/simd.hpp"
#include "board/lines.hpp"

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

// The shapes of the 32 cells that a stone changes: the four before it on each line, and then the
// four after it on each.
class Shapes {
 public:
  static constexpr int kCount = 2 * kShapeReach * kDirections;

  // `windows` are the stone's four lines.
  PYENGINE_INLINE void compute(const Windows& windows) {
    using simd::I16;
    using simd::U16;
    // A 64-bit lane makes the four shapes on one side of the stone, on one line.
    constexpr int kLanes = simd::kBytes / 8;
    const auto to_the_top = simd::as<U16>(simd::U64{} + 0x0001000400100040);
    std::uint64_t empty = 0;
    std::uint64_t lonely = 0;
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
      const I16 is_empty = before < 0x100;
      simd::store(&shapes_[4 * first], shape_of_sides(before, after) & is_empty);
      const U16 sides = simd::as<U16>(before) | (simd::as<U16>(after) << 8);
      const U16 stones = (sides ^ (sides >> 1)) & 0x5555;
      const U16 black = stones & sides;
      const U16 white = stones ^ black;
      const U16 seconds = (black & (black - 1)) | (white & (white - 1));
      empty |= simd::word_bits(is_empty) << (4 * first);
      lonely |= simd::word_bits(seconds == 0) << (4 * first);
    }
    empty_ = static_cast<std::uint32_t>(empty);
    crowded_ = static_cast<std::uint32_t>(empty & ~lonely);
  }

  [[nodiscard]] PYENGINE_INLINE Shape operator[](int i) const { return shapes_[i]; }
  // One bit for each cell that is empty. The others have shape 0, before the move and after it.
  [[nodiscard]] std::uint32_t empty() const { return empty_; }
  // The empty ones with two stones of one colour in reach: no other can make an open three.
  [[nodiscard]] std::uint32_t crowded() const { return crowded_; }

 private:
  std::array<Shape, kCount> shapes_{};
  std::uint32_t empty_ = 0;
  std::uint32_t crowded_ = 0;
};

}  // namespace pyengine
