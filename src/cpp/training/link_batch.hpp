// The sums of one sample's links, and their gradients. eval/links.hpp has the formulas.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "eval/links.hpp"
#include "training/samples.hpp"

namespace pyengine {

using LinkFloats = std::array<float, kLinkBytes>;  // interleaved, as Links are
using LinkBytes = std::array<std::uint8_t, kLinkBytes>;

struct LinkGradient {
  LinkFloats source;
  LinkFloats gate;
  LinkFloats bar;
};

class SampleLinks {
 public:
  using Pools = std::array<LinkFloats, 2>;  // the lines' sum and maximum

  SampleLinks(const ShapeWeights& weights, const Sample& sample, std::span<const SampleCell> cells);

  [[nodiscard]] Pools pools() const;
  // What the policy sees of a move's four lines.
  [[nodiscard]] LinkBytes of_move(const SampleCell& cell) const;

  // `by_score` has the gradient of each move's score, which is of_move() times `factors`. Adds to
  // `by_shape` and `by_threshold`.
  void add_gradient(const Pools& by_pool, std::span<const float> by_score,
                    const LinkFloats& factors, std::span<LinkGradient> by_shape,
                    LinkFloats& by_threshold) const;

 private:
  [[nodiscard]] std::array<LinkBytes, kDirections> links(const SampleCell& cell) const;
  [[nodiscard]] LinkBytes above_bar(const SampleCell& cell, int direction) const;

  const ShapeWeights& weights_;
  std::span<const SampleCell> cells_;
  LineNumbers numbers_;
  std::array<LinkBytes, LineNumbers::kMost> lines_;
};

}  // namespace pyengine
