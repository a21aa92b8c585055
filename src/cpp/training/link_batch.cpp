#include "training/link_batch.hpp"

#include <algorithm>

namespace pyengine {
namespace {

int shape_on(const SampleCell& cell, int direction) {
  return cell.features[direction] - first_row(direction);
}

PYENGINE_INLINE std::uint8_t byte_excess(std::uint8_t sum, std::uint8_t threshold) {
  return simd::max(sum, threshold) - threshold;
}

// 1 where a clamp to 0 and kLinkLimit passes the gradient on.
PYENGINE_INLINE float unclamped_link(std::uint8_t link) {
  return static_cast<float>(static_cast<std::uint8_t>(link - 1) < kLinkLimit - 1 ? 1 : 0);
}

}  // namespace

PYENGINE_INLINE std::array<LinkBytes, kDirections> SampleLinks::links(
    const SampleCell& cell) const {
  std::array<Links, kDirections> found;
  for (int part = 0; part < Links::kVectors; ++part) {
    simd::Narrow sources{};
    for (int direction = 0; direction < kDirections; ++direction) {
      sources += weights_.links[shape_on(cell, direction)].source.parts[part];
    }
    for (int direction = 0; direction < kDirections; ++direction) {
      const LinkRow& row = weights_.links[shape_on(cell, direction)];
      found[direction].parts[part] =
          simd::as<simd::Narrow>(link_of(sources, row.gate.parts[part])) - LinkRow::kFloor;
    }
  }
  return simd::load<std::array<LinkBytes, kDirections>>(&found);
}

SampleLinks::SampleLinks(const ShapeWeights& weights, const Sample& sample,
                         std::span<const SampleCell> cells)
    : weights_(weights), cells_(cells), numbers_{sample.width, sample.height}, lines_{} {
  for (const SampleCell& cell : cells) {
    const auto offered = links(cell);
    const auto lines = numbers_.through(cell.x, cell.y);
    for (int direction = 0; direction < kDirections; ++direction) {
      LinkBytes sum = lines_[lines[direction]];
      for (int k = 0; k < kLinkBytes; ++k) sum[k] += offered[direction][k];
      lines_[lines[direction]] = sum;
    }
  }
}

SampleLinks::Pools SampleLinks::pools() const {
  const auto thresholds = simd::load<LinkBytes>(&weights_.thresholds);
  std::array<std::uint16_t, kLinkBytes> sum{};
  LinkBytes maximum{};
  for (int line = 0; line < numbers_.count(); ++line) {
    for (int k = 0; k < kLinkBytes; ++k) {
      const std::uint8_t above = byte_excess(lines_[line][k], thresholds[k]);
      sum[k] += above;
      maximum[k] = simd::max(maximum[k], above);
    }
  }
  Pools pooled;
  std::ranges::copy(sum, pooled[0].begin());
  std::ranges::copy(maximum, pooled[1].begin());
  return pooled;
}

PYENGINE_INLINE LinkBytes SampleLinks::above_bar(const SampleCell& cell, int direction) const {
  const auto bar = simd::load<LinkBytes>(&weights_.bars[shape_on(cell, direction)]);
  LinkBytes above = lines_[numbers_.through(cell.x, cell.y)[direction]];
  for (int k = 0; k < kLinkBytes; ++k) {
    above[k] = simd::min<std::uint8_t>(byte_excess(above[k], bar[k]), kLinkLimit);
  }
  return above;
}

LinkBytes SampleLinks::of_move(const SampleCell& cell) const {
  LinkBytes sum{};
#pragma GCC unroll 4
  for (int direction = 0; direction < kDirections; ++direction) {
    const LinkBytes above = above_bar(cell, direction);
    for (int k = 0; k < kLinkBytes; ++k) sum[k] += above[k];
  }
  return sum;
}

void SampleLinks::add_gradient(const Pools& by_pool, std::span<const float> by_score,
                               const LinkFloats& factors, std::span<LinkGradient> by_shape,
                               LinkFloats& by_threshold) const {
  const auto thresholds = simd::load<LinkBytes>(&weights_.thresholds);
  const LinkFloats maximum = pools()[1];
  const LinkFloats by_sum = by_pool[0];
  LinkFloats by_maximum = by_pool[1];  // goes to the first line that has the maximum
  LinkFloats total = by_threshold;
  std::array<LinkFloats, LineNumbers::kMost> by_line;
  for (int line = 0; line < numbers_.count(); ++line) {
    for (int k = 0; k < kLinkBytes; ++k) {
      const auto above = static_cast<float>(byte_excess(lines_[line][k], thresholds[k]));
      const float taken = static_cast<float>(above >= maximum[k] ? 1 : 0) * by_maximum[k];
      by_maximum[k] -= taken;
      by_line[line][k] = static_cast<float>(above > 0 ? 1 : 0) * (by_sum[k] + taken);
      total[k] -= by_line[line][k];
    }
  }
  by_threshold = total;

  constexpr float kNegligible = 2e-4F;  // most moves are, and they would take most of the time
  const LinkFloats by_move = factors;
  for (std::size_t move = 0; move < by_score.size(); ++move) {
    const float slope = by_score[move];
    if (std::abs(slope) < kNegligible) continue;
    const SampleCell cell = cells_[move];
    for (int direction = 0; direction < kDirections; ++direction) {
      const LinkBytes above = above_bar(cell, direction);
      LinkFloats by_above;
      for (int k = 0; k < kLinkBytes; ++k)
        by_above[k] = unclamped_link(above[k]) * slope * by_move[k];
      LinkFloats& line = by_line[numbers_.through(cell.x, cell.y)[direction]];
      for (int k = 0; k < kLinkBytes; ++k) line[k] += by_above[k];
      LinkFloats& bar = by_shape[shape_on(cell, direction)].bar;
      for (int k = 0; k < kLinkBytes; ++k) bar[k] -= by_above[k];
    }
  }

  for (const SampleCell& cell : cells_) {
    const auto offered = links(cell);
    const auto lines = numbers_.through(cell.x, cell.y);
    LinkFloats by_sources{};
#pragma GCC unroll 4
    for (int direction = 0; direction < kDirections; ++direction) {
      LinkFloats by_link = by_line[lines[direction]];
      for (int k = 0; k < kLinkBytes; ++k) by_link[k] *= unclamped_link(offered[direction][k]);
      for (int k = 0; k < kLinkBytes; ++k) by_sources[k] += by_link[k];
      LinkFloats& gate = by_shape[shape_on(cell, direction)].gate;
      for (int k = 0; k < kLinkBytes; ++k) gate[k] += by_link[k];
    }
    for (int direction = 0; direction < kDirections; ++direction) {
      LinkFloats& source = by_shape[shape_on(cell, direction)].source;
      for (int k = 0; k < kLinkBytes; ++k) source[k] += by_sources[k];
    }
  }
}

}  // namespace pyengine
