// The sparse half of a training step, which a tensor library does ten times slower: sums over the
// cells of a batch of samples, and their gradients. Outputs must start as zeros.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "eval/pattern_eval.hpp"
#include "training/samples.hpp"

namespace pyengine {

// Move scores in training are in nats.
using NearFloats = std::array<float, std::size_t{2} * kNearSpan * kNearSpan>;

struct MoveLoss {
  double sum = 0;  // of -log(the best move's probability)
  int hits = 0;    // samples whose best move has the highest score
  int count = 0;
};

class Batch {
 public:
  // Throws std::out_of_range. `samples` must outlive the batch, unchanged.
  Batch(const Samples& samples, std::span<const std::int64_t> indices);

  [[nodiscard]] const std::vector<Sample>& samples() const { return chosen_; }

 protected:
  [[nodiscard]] std::span<const SampleCell> cells(std::size_t i) const {
    return samples_->cells(chosen_[i]);
  }
  // Adds nearness to one sample's move scores, and replaces them with their loss's gradient.
  void soft_max(std::size_t i, float* scores, std::span<const NearFloats> near,
                std::span<NearFloats> near_gradient, MoveLoss& loss) const;

 private:
  const Samples* samples_;
  std::vector<Sample> chosen_;
};

class PatternBatch : public Batch {
 public:
  using Pair = std::array<float, 2>;
  using Table = std::array<Pair, kPatternCodes>;

  using Batch::Batch;

  void values(const Table& table, std::span<float> sums) const;
  void values_gradient(std::span<const float> by_sum, Table& gradient) const;
  MoveLoss moves(std::span<const Table> tables, std::span<const NearFloats> near,
                 std::span<Table> gradient, std::span<NearFloats> near_gradient) const;
};

}  // namespace pyengine
