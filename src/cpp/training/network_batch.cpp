#include "training/network_batch.hpp"

#include <algorithm>
#include <utility>

#include "eval/network.hpp"

namespace pyengine {

NetworkBatch::NetworkBatch(const Samples& samples, std::span<const std::int64_t> indices,
                           std::uint64_t jitter)
    : Batch(samples, indices), layouts_(indices.size()) {
  for (std::size_t i = 0; i < layouts_.size(); ++i) {
    Layout& layout = layouts_[i];
    layout.grid = BlockGrid(this->samples()[i].width, this->samples()[i].height);
    if (jitter != 0) {
      const std::uint64_t roll = mix(mix(jitter) + i);
      layout.dx = static_cast<int>(roll % BlockGrid::kSide) - BlockGrid::kSide / 2;
      layout.dy = static_cast<int>((roll >> 8) % BlockGrid::kSide) - BlockGrid::kSide / 2;
    }
    layout.places.fill(kNoBlock);
    for (const SampleCell& cell : cells(i)) {
      const int block = layout.block_of(cell);
      if (layout.places[block] != kNoBlock) continue;
      layout.places[block] = static_cast<int>(block_count_++);
      layout.box.add(BlockGrid::only(block));
    }
  }
}

PYENGINE_INLINE NetworkBatch::Bytes NetworkBatch::activation(const SampleCell& cell) const {
  const auto& [a, b, c, d] = cell.features;
  const auto& rows = weights_->rows;
  Row sum;
  for (int part = 0; part < Row::kVectors; ++part) {
    sum.parts[part] = NetworkModel::activate(rows[a].parts[part] + rows[b].parts[part],
                                             rows[c].parts[part] + rows[d].parts[part]);
  }
  return simd::load<Bytes>(&sum);
}

void NetworkBatch::sums(const ShapeWeights::StoredRows& rows, std::span<Channels> boards,
                        std::span<Channels> blocks) {
  weights_->set_rows(rows);
  using Words = std::array<std::uint16_t, std::size_t{2} * kChannels>;
  std::array<Words, BlockGrid::kBlocks> sums{};
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const Layout& layout = layouts_[i];
    for (const SampleCell& cell : cells(i)) {
      const Bytes active = activation(cell);
      Words& sum = sums[layout.block_of(cell)];
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += static_cast<std::uint8_t>(active[k]);
    }
    Words board{};
    layout.box.for_each_block([&](int block) {
      if (layout.places[block] == kNoBlock) return;
      const Words sum = std::exchange(sums[block], {});
      Channels& bytes = blocks[layout.places[block]];
      for (std::size_t k = 0; k < sum.size(); ++k) {
        board[k] += sum[k];
        bytes[k] = static_cast<float>(std::min(sum[k] >> WindowLayer::kInputShift, INT8_MAX));
      }
    });
    std::copy(board.begin(), board.end(), boards[i].begin());
  }
}

// Calls visit(the window's channels, the places of its four blocks).
template <typename Visit>
PYENGINE_INLINE void NetworkBatch::for_each_window(std::size_t i, std::span<const Share> shares,
                                                   const Share& thresholds, Visit&& visit) const {
  const Layout& layout = layouts_[i];
  BlockGrid::Box corners = layout.grid.widened(layout.box);
  --corners.right;
  --corners.bottom;
  corners.for_each_block([&](int corner) {
    const int* const upper = &layout.places[corner];
    const std::array places{upper[0], upper[1], upper[BlockGrid::kStride],
                            upper[BlockGrid::kStride + 1]};
    Share window{};
    for (const int place : places) {
      if (place == kNoBlock) continue;
      for (int k = 0; k < kWindowChannels; ++k) window[k] += shares[place][k];
    }
    for (int k = 0; k < kWindowChannels; ++k) window[k] = std::max(window[k] - thresholds[k], 0.0F);
    visit(window, places);
  });
}

void NetworkBatch::windows(std::span<const Share> shares, const Share& thresholds,
                           std::span<Pools> pools) const {
  for (std::size_t i = 0; i < pools.size(); ++i) {
    Pools pooled{};
    for_each_window(i, shares, thresholds, [&](const Share& window, const auto& /*places*/) {
      for (int k = 0; k < kWindowChannels; ++k) {
        pooled[0][k] += window[k];
        pooled[1][k] = window[k] > pooled[1][k] ? window[k] : pooled[1][k];
      }
    });
    pools[i] = pooled;
  }
}

void NetworkBatch::links(const ShapeWeights::StoredLinks& stored,
                         std::span<SampleLinks::Pools> pools) {
  weights_->set_links(stored);
  for (std::size_t i = 0; i < pools.size(); ++i) {
    pools[i] = SampleLinks(*weights_, samples()[i], cells(i)).pools();
  }
}

MoveLoss NetworkBatch::moves(std::span<const Factors> weights, std::span<const NearFloats> near,
                             std::span<Factors> gradient, std::span<NearFloats> near_gradient) {
  using Floats = std::array<float, sizeof(Factors) / sizeof(float)>;
  MoveLoss loss;
  by_score_.clear();
  std::vector<Floats> active(MoveList::kCapacity);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const int count = samples()[i].moves;
    if (count == 0) continue;
    const SampleLinks lines(*weights_, samples()[i], cells(i));
    const auto factors = simd::as<Floats>(weights[i]);
    by_score_.resize(by_score_.size() + static_cast<std::size_t>(count));
    float* const scores = by_score_.data() + by_score_.size() - count;
    for (int move = 0; move < count; ++move) {
      const Bytes bytes = activation(cells(i)[move]);
      const LinkBytes links = lines.of_move(cells(i)[move]);
      std::copy(links.begin(), links.end(),
                std::copy(bytes.begin(), bytes.end(), active[move].begin()));
      simd::F32 partials{};  // a float sum vectorises only if it is spelled as several
      for (std::size_t k = 0; k < factors.size(); k += simd::kLanes32) {
        partials += simd::load<simd::F32>(&active[move][k]) * simd::load<simd::F32>(&factors[k]);
      }
      const auto four = simd::fold<float>(partials, [](auto a, auto b) { return a + b; });
      scores[move] = (four[0] + four[1]) + (four[2] + four[3]);
    }
    soft_max(i, scores, near, near_gradient, loss);
    Floats sum{};
    for (int move = 0; move < count; ++move) {
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += scores[move] * active[move][k];
    }
    gradient[i] = simd::as<Factors>(sum);
  }
  return loss;
}

void NetworkBatch::links_gradient(std::span<const SampleLinks::Pools> by_pool,
                                  std::span<const Factors> weights,
                                  std::span<LinkGradient> by_shape,
                                  LinkFloats& by_threshold) const {
  std::span<const float> by_score = by_score_;
  for (std::size_t i = 0; i < by_pool.size(); ++i) {
    const auto count = static_cast<std::size_t>(samples()[i].moves);
    SampleLinks(*weights_, samples()[i], cells(i))
        .add_gradient(by_pool[i], by_score.first(count), weights[i].lines, by_shape, by_threshold);
    by_score = by_score.subspan(count);
  }
}

void NetworkBatch::windows_gradient(std::span<const Share> shares, const Share& thresholds,
                                    std::span<const Pools> pools, std::span<const Pools> by_pool,
                                    std::span<Share> by_share, Share& by_threshold) const {
  Share total{};
  for (std::size_t i = 0; i < pools.size(); ++i) {
    const Share maximum = pools[i][1];
    const Share by_sum = by_pool[i][0];
    Share by_maximum = by_pool[i][1];  // goes to the first window that has the maximum
    for_each_window(i, shares, thresholds, [&](const Share& window, const auto& places) {
      Share slope;
      for (int k = 0; k < kWindowChannels; ++k) {
        const float taken = static_cast<float>(window[k] >= maximum[k] ? 1 : 0) * by_maximum[k];
        by_maximum[k] -= taken;
        slope[k] = static_cast<float>(window[k] > 0 ? 1 : 0) * (by_sum[k] + taken);
        total[k] -= slope[k];
      }
      for (const int place : places) {
        if (place == kNoBlock) continue;
        for (int k = 0; k < kWindowChannels; ++k) by_share[place][k] += slope[k];
      }
    });
  }
  by_threshold = total;
}

void NetworkBatch::rows_gradient(std::span<const Channels> by_board,
                                 std::span<const Channels> by_block,
                                 std::span<const Factors> weights,
                                 std::span<Channels> gradient) const {
  const float* by_score = by_score_.data();
  for (std::size_t i = 0; i < by_board.size(); ++i) {
    const Channels board = by_board[i];
    const Channels factors = weights[i].cell;
    int moves_left = samples()[i].moves;
    for (const SampleCell& cell : cells(i)) {
      const float slope = moves_left-- > 0 ? *by_score++ : 0;
      const Bytes active = activation(cell);
      const Channels& block = by_block[layouts_[i].places[layouts_[i].block_of(cell)]];
      Channels by_cell;
      for (std::size_t k = 0; k < by_cell.size(); ++k) {
        const int unclamped = static_cast<std::uint8_t>(active[k] - 1) < INT8_MAX - 1 ? 1 : 0;
        by_cell[k] = static_cast<float>(unclamped) * (board[k] + block[k] + slope * factors[k]);
      }
      for (const std::uint16_t row : cell.features) {
        for (std::size_t k = 0; k < by_cell.size(); ++k) gradient[row][k] += by_cell[k];
      }
    }
  }
}

}  // namespace pyengine
