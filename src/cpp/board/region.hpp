// Move-region cropping: which cells a stone brings into play.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/simd.hpp"
#include "board/cells.hpp"
#include "board/types.hpp"

namespace pyengine {

// A square around a stone, plus its eight rays. With margin 2 and rays 3:
//
//   x . . x . . x
//   . x x x x x .
//   . x x x x x .
//   x x x O x x x      (and the same below)
struct Crop {
  static constexpr int kWholeBoard = kMaxSide;
  int margin = 2;
  int rays = 0;

  [[nodiscard]] bool covers(int dx, int dy) const {
    const int distance = std::max(std::abs(dx), std::abs(dy));
    const bool on_ray = dx == 0 || dy == 0 || std::abs(dx) == std::abs(dy);
    return distance <= margin || (on_ray && distance <= rays);
  }
  bool operator==(const Crop&) const = default;
};

// A Crop drawn around every cell of one board.
class Stencils {
 public:
  // Does nothing if these are the stencils already held.
  void prepare(const Variant& variant, Crop crop) {
    if (variant == variant_ && crop == crop_) return;
    variant_ = variant;
    crop_ = crop;
    blocks_ = (variant.words() + CellSet::kBlock - 1) / CellSet::kBlock;
    stencils_.assign(std::size_t{64} * variant.words() * blocks_, Block{});
    const int span = std::max(crop.margin, crop.rays);
    variant.for_each_cell([&](Cell cell) {
      const int x = variant.x(cell);
      const int y = variant.y(cell);
      CellSet set;
      for (int dy = std::max(-span, -y); dy <= span && y + dy < variant.height(); ++dy) {
        for (int dx = std::max(-span, -x); dx <= span && x + dx < variant.width(); ++dx) {
          if (crop.covers(dx, dy)) set.add(variant.cell(x + dx, y + dy));
        }
      }
      for (int word = 0; word < variant.words(); ++word) {
        stencils_[cell * blocks_ + word / CellSet::kBlock].words[word % CellSet::kBlock] =
            set.words[word];
      }
    });
  }

  // to = from | the stencil of `cell`.
  PYENGINE_INLINE void add(Cell cell, const CellSet& from, CellSet& to) const {
    for (int block = 0; block < blocks_; ++block) {
      const auto& stencil = stencils_[cell * blocks_ + block].words;
      for (int i = 0; i < CellSet::kBlock; i += simd::kBytes / 8) {
        const int at = block * CellSet::kBlock + i;
        simd::store(&to.words[at],
                    simd::load<simd::U64>(&from.words[at]) | simd::load<simd::U64>(&stencil[i]));
      }
    }
  }

 private:
  struct alignas(64) Block {
    std::array<std::uint64_t, CellSet::kBlock> words{};
  };
  static_assert(CellSet::kBlock == 8);

  Variant variant_;
  Crop crop_;
  int blocks_ = 0;
  std::vector<Block> stencils_;
};

}  // namespace pyengine
