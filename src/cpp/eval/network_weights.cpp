#include "eval/network_weights.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "eval/network_lines.hpp"
#include "eval/payload.hpp"

namespace pyengine {
namespace {

template <std::size_t kCount>
using BlackRows = std::array<std::int8_t, kCount * kChannels>;

// Calls visit(array) for each array after the first layer's matrix, in the order of the file.
template <typename Visit>
void for_each_later_array(Head& head, Visit&& visit) {
  visit(head.first_bias);
  visit(head.second);
  visit(head.second_bias);
  visit(head.output);
  visit(head.output_bias);
  visit(head.policy);
  visit(head.policy_bias);
}

bool can_overflow(const WindowWeights& windows) {
  for (int first = 0; first < WindowWeights::kQuads; first += WindowWeights::kQuadsTogether) {
    for (int output = 0; output < kWindowChannels; ++output) {
      std::array<int, 4> sums{};  // by the pair within the quad, and by sign
      for (int i = 0; i < 4 * WindowWeights::kQuadsTogether; ++i) {
        const int weight = int{windows.matrix[first + i / 4][output][i % 4]};
        sums[(i & 2) + (weight < 0 ? 1 : 0)] += std::abs(weight);
      }
      if (std::ranges::max(sums) > WindowWeights::kMostTogether) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Row> interleave_rows(const std::int8_t* black) {
  const NetworkLines& lines = NetworkLines::shared();
  std::vector<Row> rows(kRows, Row{});
  for (int row = 0; row < kRows; ++row) {
    const int shape = row % kShapes;
    if (shape == 0) continue;
    const int swapped = row - shape + lines.swapped[shape];
    std::array<std::array<std::int8_t, 2>, kChannels> channels{};
    for (int i = 0; i < kChannels; ++i) {
      channels[i] = {black[row * kChannels + i], black[swapped * kChannels + i]};
    }
    rows[row] = simd::as<Row>(channels);
  }
  return rows;
}

NetworkWeights::NetworkWeights(std::string_view payload) {
  const auto black = std::make_unique<BlackRows<kRows>>();
  Payload reader(payload);
  reader.read(*black);
  reader.read(windows.matrix);
  reader.read(windows.thresholds);
  reader.read(near);
  while (heads.empty() || (heads.size() < 2 && !reader.empty())) {
    reader.read(heads.emplace_back().first);
    for_each_later_array(heads.back(), [&](auto& array) { reader.read(array); });
  }
  reader.finish();
  const auto [low, high] = std::ranges::minmax(*black);
  if (low < -kRowLimit || high > kRowLimit) {
    throw std::invalid_argument("a line's weight is out of range");
  }
  if (can_overflow(windows) || std::ranges::min(windows.thresholds) < 0) {
    throw std::invalid_argument("a window's weight is out of range");
  }
  has_windows = windows.matrix != decltype(windows.matrix){};
  rows = interleave_rows(black->data());
}

std::string upgrade_network(std::string_view payload) {
  const auto black = std::make_unique<BlackRows<kShapes>>();
  const auto head = std::make_unique<Head>();
  std::array<Matrix<kChannels, kHidden>, 2> first{};  // the mover's sum, and the waiter's
  NearWeights near{};
  Payload reader(payload);
  reader.read(*black);
  reader.read(first);
  for_each_later_array(*head, [&](auto& array) { reader.read(array); });
  reader.read(near);
  reader.finish();
  std::ranges::copy(first[0], head->first.begin());
  std::ranges::copy(first[1], head->first.begin() + kInputs / 4);

  std::string upgraded;
  const auto write = [&](const auto& array) {
    upgraded.append(reinterpret_cast<const char*>(&array), sizeof array);
  };
  const WindowWeights none{};
  write(*black);
  write(*black);
  write(none.matrix);
  write(none.thresholds);
  write(near);
  write(head->first);
  for_each_later_array(*head, write);
  return upgraded;
}

}  // namespace pyengine
