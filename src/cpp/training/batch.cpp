#include "training/batch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pyengine {

Batch::Batch(const Samples& samples, std::span<const std::int64_t> indices) : samples_(&samples) {
  for (const std::int64_t index : indices) {
    chosen_.push_back(samples.at(static_cast<std::size_t>(index)));
  }
}

void Batch::soft_max(std::size_t i, float* scores, std::span<const NearFloats> near,
                     std::span<NearFloats> near_gradient, MoveLoss& loss) const {
  const Sample& sample = chosen_[i];
  if (sample.moves == 0) return;
  const auto for_each_near = [&](auto visit) {
    for (int move = 0; move < sample.moves; ++move) {
      for (const std::uint8_t index : cells(i)[move].near) {
        if (index != SampleCell::kNotNear) visit(scores[move], index);
      }
    }
  };
  for_each_near([&](float& score, int index) { score += near[sample.move_context][index]; });

  const float rival = *std::max_element(scores + 1, scores + sample.moves);
  const float top = std::max(scores[0], rival);
  loss.hits += scores[0] > rival ? 1 : 0;
  loss.sum += top - scores[0];
  ++loss.count;
  float total = 0;
  for (int move = 0; move < sample.moves; ++move) {
    // The floor keeps the gradients clear of denormal numbers, which are slow.
    scores[move] = std::exp(std::max(scores[move] - top, -20.0F));
    total += scores[move];
  }
  loss.sum += std::log(total);
  for (int move = 0; move < sample.moves; ++move) scores[move] /= total;
  scores[0] -= 1;
  for_each_near(
      [&](float slope, int index) { near_gradient[sample.move_context][index] += slope; });
}

void PatternBatch::values(const Table& table, std::span<float> sums) const {
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (const SampleCell& cell : cells(i)) {
      sums[i] += table[cell.features[0]][0] - table[cell.features[1]][1];
    }
  }
}

void PatternBatch::values_gradient(std::span<const float> by_sum, Table& gradient) const {
  for (std::size_t i = 0; i < by_sum.size(); ++i) {
    for (const SampleCell& cell : cells(i)) {
      gradient[cell.features[0]][0] += by_sum[i];
      gradient[cell.features[1]][1] -= by_sum[i];
    }
  }
}

MoveLoss PatternBatch::moves(std::span<const Table> tables, std::span<const NearFloats> near,
                             std::span<Table> gradient, std::span<NearFloats> near_gradient) const {
  MoveLoss loss;
  std::vector<float> scores(MoveList::kCapacity);
  for (std::size_t i = 0; i < samples().size(); ++i) {
    const int context = samples()[i].move_context;
    const auto choices = cells(i).first(static_cast<std::size_t>(samples()[i].moves));
    for (std::size_t move = 0; move < choices.size(); ++move) {
      const auto& codes = choices[move].features;
      scores[move] = tables[context][codes[0]][0] + tables[context][codes[1]][1];
    }
    soft_max(i, scores.data(), near, near_gradient, loss);
    for (std::size_t move = 0; move < choices.size(); ++move) {
      gradient[context][choices[move].features[0]][0] += scores[move];
      gradient[context][choices[move].features[1]][1] += scores[move];
    }
  }
  return loss;
}

PYENGINE_INLINE NetworkBatch::Bytes NetworkBatch::activation(const SampleCell& cell) const {
  const auto& [a, b, c, d] = cell.features;
  Row sum;
  for (int part = 0; part < Row::kVectors; ++part) {
    sum.parts[part] = NetworkModel::activate(rows_[a].parts[part] + rows_[b].parts[part],
                                             rows_[c].parts[part] + rows_[d].parts[part]);
  }
  return simd::load<Bytes>(&sum);
}

void NetworkBatch::pools(const std::int8_t* rows, std::span<Channels> sums) {
  rows_ = interleave_rows(rows);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    std::array<std::uint16_t, std::size_t{2} * kChannels> sum{};
    for (const SampleCell& cell : cells(i)) {
      const Bytes active = activation(cell);
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += static_cast<std::uint8_t>(active[k]);
    }
    std::copy(sum.begin(), sum.end(), sums[i].begin());
  }
}

MoveLoss NetworkBatch::moves(std::span<const Channels> weights, std::span<const NearFloats> near,
                             std::span<Channels> gradient, std::span<NearFloats> near_gradient) {
  constexpr std::size_t kPartials = 8;  // a float sum vectorises only if it is spelled as several
  MoveLoss loss;
  by_score_.clear();
  std::vector<Channels> active(MoveList::kCapacity);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const int count = samples()[i].moves;
    const Channels factors = weights[i];
    by_score_.resize(by_score_.size() + static_cast<std::size_t>(count));
    float* const scores = by_score_.data() + by_score_.size() - count;
    for (int move = 0; move < count; ++move) {
      const Bytes bytes = activation(cells(i)[move]);
      std::copy(bytes.begin(), bytes.end(), active[move].begin());
      std::array<float, kPartials> partials{};
      for (std::size_t k = 0; k < factors.size(); k += kPartials) {
        for (std::size_t j = 0; j < kPartials; ++j) {
          partials[j] += active[move][k + j] * factors[k + j];
        }
      }
      scores[move] = std::accumulate(partials.begin(), partials.end(), 0.0F);
    }
    soft_max(i, scores, near, near_gradient, loss);
    Channels sum{};
    for (int move = 0; move < count; ++move) {
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += scores[move] * active[move][k];
    }
    gradient[i] = sum;
  }
  return loss;
}

void NetworkBatch::rows_gradient(std::span<const Channels> by_pool,
                                 std::span<const Channels> weights,
                                 std::span<Channels> gradient) const {
  const float* by_score = by_score_.data();
  for (std::size_t i = 0; i < by_pool.size(); ++i) {
    const Channels pooled = by_pool[i];
    const Channels factors = weights[i];
    int moves_left = samples()[i].moves;
    for (const SampleCell& cell : cells(i)) {
      const float slope = moves_left-- > 0 ? *by_score++ : 0;
      const Bytes active = activation(cell);
      Channels by_cell;
      for (std::size_t k = 0; k < by_cell.size(); ++k) {
        const int unclamped = static_cast<std::uint8_t>(active[k] - 1) < INT8_MAX - 1 ? 1 : 0;
        by_cell[k] = static_cast<float>(unclamped) * (pooled[k] + slope * factors[k]);
      }
      for (const std::uint16_t row : cell.features) {
        for (std::size_t k = 0; k < by_cell.size(); ++k) gradient[row][k] += by_cell[k];
      }
    }
  }
}

}  // namespace pyengine
