// The board cut into blocks of about 4x4 cells. A window is any 2x2 of them, so windows overlap,
// and a fight of up to five cells across lies wholly inside one.
//
// The cuts are the same from either end of a side, which keeps the network exactly symmetric:
//
//   18 cells:  3 4 4 4 3        15 cells:  2 4 3 4 2
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>

#include "board/types.hpp"

namespace pyengine {

class BlockGrid {
 public:
  static constexpr int kSide = 4;
  static constexpr int kStride = 9;  // the most blocks on a side, which 31 cells have
  static constexpr int kBlocks = kStride * kStride;

  // Columns and rows of blocks, both ends included.
  struct Box {
    int left = kStride;
    int top = kStride;
    int right = -1;
    int bottom = -1;

    void add(const Box& other) {
      left = std::min(left, other.left);
      top = std::min(top, other.top);
      right = std::max(right, other.right);
      bottom = std::max(bottom, other.bottom);
    }
    template <typename Visit>
    PYENGINE_INLINE void for_each_block(Visit&& visit) const {
      for (int row = top; row <= bottom; ++row) {
        for (int column = left; column <= right; ++column) visit(row * kStride + column);
      }
    }
  };

  BlockGrid() = default;
  BlockGrid(int width, int height) : columns_(cut(width)), rows_(cut(height)) {}

  // A point off the board belongs to the nearest block.
  [[nodiscard]] int block_at(int x, int y) const {
    return rows_[kMargin + y] * kStride + columns_[kMargin + x];
  }
  [[nodiscard]] Box whole() const { return {0, 0, columns_.back(), rows_.back()}; }
  // The blocks that have a cell within four of this one.
  [[nodiscard]] Box around(int x, int y) const {
    assert(x >= 0 && y >= 0);
    return {columns_[x], rows_[y], columns_[x + 2 * kMargin], rows_[y + 2 * kMargin]};
  }
  // The blocks of every window that overlaps `box`.
  [[nodiscard]] Box widened(const Box& box) const {
    return {std::max(box.left - 1, 0), std::max(box.top - 1, 0),
            std::min<int>(box.right + 1, columns_.back()),
            std::min<int>(box.bottom + 1, rows_.back())};
  }
  [[nodiscard]] static Box only(int block) {
    return {block % kStride, block / kStride, block % kStride, block / kStride};
  }

 private:
  static constexpr int kMargin = 4;
  using Cuts = std::array<std::uint8_t, kMaxSide + 2 * kMargin>;

  [[nodiscard]] static Cuts cut(int side) {
    // An odd side needs an odd block in the middle. An even one has as few blocks as it can.
    const int middle = side % 2 == 1 ? kSide - 1 : (side + kSide - 1) / kSide % 2 * kSide;
    const int wing = (side - middle) / 2;
    const int in_wing = (wing + kSide - 1) / kSide;
    const int last = 2 * in_wing - (middle == 0 ? 1 : 0);
    const auto from_edge = [&](int at) { return (at + kSide * in_wing - wing) / kSide; };
    Cuts cuts{};
    for (int i = 0; i < std::ssize(cuts); ++i) {
      const int at = std::clamp(i - kMargin, 0, side - 1);
      cuts[i] = static_cast<std::uint8_t>(2 * at < side ? from_edge(at)
                                                        : last - from_edge(side - 1 - at));
    }
    return cuts;
  }

  Cuts columns_{};
  Cuts rows_{};
};

}  // namespace pyengine
