// The part of the network that knows where things are: the cells' sums block by block, and the
// channels of the windows that those blocks make up.
//
// A move never changes a block. It gets new versions of the blocks around it, on a stack, and a
// table that says which version of each is current. So nothing has to be undone.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "eval/block_grid.hpp"
#include "eval/network_weights.hpp"

namespace pyengine {

// A sum of cells. Read as 16-bit words, a cell is black + 256 * white. Summing those words, and
// White's part apart, is cheaper than widening both.
struct CellSum {
  std::array<simd::U16, Row::kVectors> words;
  std::array<simd::U16, Row::kVectors> white;

  [[nodiscard]] PYENGINE_INLINE simd::U16 black(int part) const {
    return words[part] - (white[part] << 8);
  }
};

// One position's blocks.
struct BlockTable {
  std::array<std::uint16_t, BlockGrid::kBlocks> versions{};
  int end = 0;         // of the stack
  BlockGrid::Box box;  // all blocks outside it are zero
};

// Over all windows, in units of 2^-9.
struct alignas(64) WindowPools {
  std::array<std::int16_t, kWindowChannels> sum;
  std::array<std::int16_t, kWindowChannels> maximum;
};

class WindowLayer {
 public:
  static constexpr int kInputShift = 1;   // from a block's sums to bytes
  static constexpr int kOutputShift = 4;  // from their products to a block's share of a window

  void prepare(const Variant& variant);

  // The root's blocks: add its cells between these two calls.
  void begin_root(BlockTable& table);
  void finish_root(BlockTable& table) const;
  // Gives `table` copies of the blocks that a move can change.
  PYENGINE_INLINE void begin_move(const BlockTable& before, Cell move, BlockTable& table) {
    const BlockGrid::Box around = grid_.around(variant_.x(move), variant_.y(move));
    table = before;
    table.box.add(around);
    Stack& stack = *stack_;
    int end = before.end;
    around.for_each_block([&](int block) {
      // By whole vectors: GCC would copy in halves, which the next read then has to wait for.
      const CellSum& from = stack.sums[before.versions[block]];
      for (int part = 0; part < Row::kVectors; ++part) {
        stack.sums[end].words[part] = simd::pinned(from.words[part]);
        stack.sums[end].white[part] = simd::pinned(from.white[part]);
      }
      stack.has_share[end] = false;
      table.versions[block] = static_cast<std::uint16_t>(end++);
    });
    table.end = end;
  }
  [[nodiscard]] CellSum* sums() const { return stack_->sums.data(); }
  [[nodiscard]] const std::uint8_t* blocks_by_cell() const { return &blocks_[0]; }

  [[nodiscard]] WindowPools pool(const BlockTable& table, const WindowWeights& weights);

 private:
  static constexpr int kVersions = BlockGrid::kBlocks + 16 * kMaxPly;
  static constexpr int kShareVectors = 2 * kWindowChannels / simd::kBytes;
  using Share = std::array<simd::I16, kShareVectors>;

  struct alignas(64) Stack {
    std::array<CellSum, kVersions> sums;
    std::array<Share, kVersions> shares;  // worked out only when a position is evaluated
    std::array<bool, kVersions> has_share;
  };

  [[nodiscard]] static Share share_of(const CellSum& sum, const WindowWeights& weights);

  // Left uninitialised, so that only the plies reached take memory.
  std::unique_ptr<Stack> stack_{new Stack};
  CellArray<std::uint8_t> blocks_;
  BlockGrid grid_;
  Variant variant_;
};

}  // namespace pyengine
