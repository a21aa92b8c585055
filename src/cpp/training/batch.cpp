#include "training/batch.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace pyengine
