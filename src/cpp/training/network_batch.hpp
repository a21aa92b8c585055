// The sparse half of the network's training step. Colours are absolute here: Black's channels and
// White's, whoever is to move.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "eval/block_grid.hpp"
#include "eval/network_weights.hpp"
#include "training/batch.hpp"
#include "training/link_batch.hpp"

namespace pyengine {

// Call the methods in the order in which they stand. Outputs must start as zeros.
class NetworkBatch : public Batch {
 public:
  using Channels = std::array<float, std::size_t{2} * kChannels>;  // interleaved, as in a Row
  // What a move's score weighs: its cell, and its four lines.
  struct Factors {
    Channels cell;
    LinkFloats lines;
  };
  using Share = std::array<float, kWindowChannels>;
  using Pools = std::array<Share, 2>;  // the windows' sum and maximum

  // With a `jitter` other than zero, as its seed, each sample's grid of blocks is shifted a little,
  // so that the network cannot learn where the cuts lie.
  NetworkBatch(const Samples& samples, std::span<const std::int64_t> indices, std::uint64_t jitter);

  // Of all samples together, without those blocks that have none of their cells.
  [[nodiscard]] std::size_t block_count() const { return block_count_; }

  // `blocks` gets the window layer's input bytes.
  void sums(const ShapeWeights::StoredRows& rows, std::span<Channels> boards,
            std::span<Channels> blocks);
  void links(const ShapeWeights::StoredLinks& stored, std::span<SampleLinks::Pools> pools);
  // `shares` are the blocks times the window layer's matrix.
  void windows(std::span<const Share> shares, const Share& thresholds,
               std::span<Pools> pools) const;
  // A move's score is its channels times the sample's `weights`.
  MoveLoss moves(std::span<const Factors> weights, std::span<const NearFloats> near,
                 std::span<Factors> gradient, std::span<NearFloats> near_gradient);
  void windows_gradient(std::span<const Share> shares, const Share& thresholds,
                        std::span<const Pools> pools, std::span<const Pools> by_pool,
                        std::span<Share> by_share, Share& by_threshold) const;
  // Of both losses, by interleaved row. `weights` is that of moves(), times its loss's share.
  void rows_gradient(std::span<const Channels> by_board, std::span<const Channels> by_block,
                     std::span<const Factors> weights, std::span<Channels> gradient) const;
  void links_gradient(std::span<const SampleLinks::Pools> by_pool, std::span<const Factors> weights,
                      std::span<LinkGradient> by_shape, LinkFloats& by_threshold) const;

 private:
  using Bytes = std::array<std::int8_t, std::size_t{2} * kChannels>;
  static constexpr int kNoBlock = -1;

  // Where one sample's blocks are among the batch's.
  struct Layout {
    BlockGrid grid;
    int dx = 0;
    int dy = 0;
    std::array<int, BlockGrid::kBlocks> places{};
    BlockGrid::Box box;

    [[nodiscard]] int block_of(const SampleCell& cell) const {
      return grid.block_at(cell.x + dx, cell.y + dy);
    }
  };

  [[nodiscard]] Bytes activation(const SampleCell& cell) const;
  template <typename Visit>
  void for_each_window(std::size_t i, std::span<const Share> shares, const Share& thresholds,
                       Visit&& visit) const;

  std::vector<Layout> layouts_;
  std::size_t block_count_ = 0;
  std::unique_ptr<ShapeWeights> weights_ = std::make_unique<ShapeWeights>();
  std::vector<float> by_score_;  // the gradient for each move of each sample
};

}  // namespace pyengine
