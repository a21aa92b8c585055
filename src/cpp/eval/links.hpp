// The part of the network that sees along a line, from one cell to the next.
//
// A cell offers each of its four lines a link: what its other lines promise, as far as this line is
// open to use it. A whole row, column or diagonal sums the links of its cells. So a line's sum
// passes a threshold where two promising cells work together, as a four that prepares a four-three:
//
//   link = clamp(the four shapes' sources + this shape's gate, 0, kLinkLimit)
//   line = sum of its cells' links, modulo 256
//
// A move gets its own copy of every line's sum, on a stack. So nothing has to be undone.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/simd.hpp"
#include "board/types.hpp"
#include "eval/network_weights.hpp"

namespace pyengine {

// Numbers the rows, columns and diagonals of a board.
struct LineNumbers {
  static constexpr int kMost = 6 * kMaxSide;
  using OfCell = std::array<std::uint8_t, kDirections>;

  // Rounded up, so that the lines can be read four at a time.
  [[nodiscard]] int count() const { return (3 * (width + height) + 1) & ~3; }
  // How the number of the line in direction `of` changes with a step in the direction `along`.
  [[nodiscard]] static constexpr int slope(int along, int of) {
    const int dx = Variant::kStepX[along];
    const int dy = Variant::kStepY[along];
    return std::array{dy, dx, dx - dy, dx + dy}[of];
  }
  [[nodiscard]] OfCell through(int x, int y) const {
    const auto byte = [](int number) { return static_cast<std::uint8_t>(number); };
    const int sides = width + height;
    return {byte(y), byte(height + x), byte(sides + height - 1 + x - y),
            byte(2 * sides - 1 + x + y)};
  }

  int width = 0;
  int height = 0;
};

// A link, plus LinkRow::kFloor.
[[nodiscard]] PYENGINE_INLINE simd::UnsignedNarrow link_of(simd::Narrow sources,
                                                           simd::Narrow gate) {
  const simd::Narrow floor = simd::Narrow{} + LinkRow::kFloor;
  return simd::as<simd::UnsignedNarrow>(simd::max(simd::add_saturating(sources, gate), floor));
}

// Over all lines, of their excess: for each colour, the sum and then the maximum.
using LinkPools = std::array<std::array<std::array<std::int16_t, kLinkChannels>, 2>, 2>;

class LinkLayer {
 public:
  void prepare(const Variant& variant);

  [[nodiscard]] const LineNumbers::OfCell* lines_by_cell() const { return &lines_[0]; }
  [[nodiscard]] Links* begin_root();
  // A copy of a position's lines, for a move to change.
  [[nodiscard]] PYENGINE_INLINE Links* begin_move(Links* before) const {
    Links* const after = before + count_;
    const int size = count_ * kLinkBytes;
#pragma GCC unroll 8
    for (int at = 0; at < size; at += simd::kBytes) {
      const auto bytes = simd::load<simd::U8>(reinterpret_cast<const char*>(before) + at);
      simd::store(reinterpret_cast<char*>(after) + at, simd::pinned(bytes));
    }
    return after;
  }

  [[nodiscard]] LinkPools pool(const Links* lines, const Links& thresholds) const;

 private:
  struct alignas(64) Stack {
    std::array<Links, std::size_t{kMaxPly + 1} * LineNumbers::kMost> lines;
  };

  // Left uninitialised, so that only the plies reached take memory.
  std::unique_ptr<Stack> stack_{new Stack};
  CellArray<LineNumbers::OfCell> lines_;
  Variant variant_;
  int count_ = 0;
};

}  // namespace pyengine
