#include "eval/network_weights.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "eval/network_lines.hpp"
#include "eval/payload.hpp"

namespace pyengine {
namespace {

// A shape's channels, from a table of Black's. White's are Black's for the line with its colours
// exchanged. A stone has none.
template <typename Both, std::size_t kCount>
Both both_colors(const std::array<std::int8_t, kCount>* table, int shape, int low, int high) {
  const auto& black = table[shape];
  const auto& white = table[NetworkLines::shared().swapped[shape]];
  std::array<std::int8_t, 2 * kCount> channels{};
  if (shape == 0) return simd::as<Both>(channels);
  int faults = 0;
  for (std::size_t i = 0; i < kCount; ++i) {
    faults |= (black[i] - low) | (high - black[i]);
    channels[2 * i] = black[i];
    channels[2 * i + 1] = white[i];
  }
  if (faults < 0) throw std::invalid_argument("a line's weight is out of range");
  return simd::as<Both>(channels);
}

// Calls visit(array) for each array, in the order of the file.
template <typename Visit>
void for_each_array(Head& head, Visit&& visit) {
  visit(head.first);
  visit(head.first_bias);
  visit(head.second);
  visit(head.second_bias);
  visit(head.output);
  visit(head.output_bias);
  visit(head.policy);
  visit(head.policy_bias);
  visit(head.link_policy);
  visit(head.link_policy_bias);
  visit(head.draw_bias);
}

void read_old_head(Payload& reader, int version, Head& head) {
  constexpr std::size_t kOldOutputs = 3;
  if (version == 1) {  // the mover's sum, and the waiter's
    for (const int first : {0, kCellInputs / 4}) {
      for (int pair = 0; pair < kChannels / 2; ++pair) reader.read(head.first[first + pair]);
    }
  } else {
    reader.read(head.first, sizeof(Matrix<kCellInputs, kHidden>));
  }
  reader.read(head.first_bias);
  reader.read(head.second);
  reader.read(head.second_bias);
  reader.read(head.output, kOldOutputs * sizeof head.output[0]);
  reader.read(head.output_bias, kOldOutputs * sizeof head.output_bias[0]);
  reader.read(head.policy);
  reader.read(head.policy_bias);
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

void ShapeWeights::set_rows(const StoredRows& black) {
  for (int row = 0; row < kRows; ++row) {
    const int shape = row % kShapes;
    rows[row] = both_colors<Row>(&black[row - shape], shape, -kRowLimit, kRowLimit);
  }
}

void ShapeWeights::set_links(const StoredLinks& stored) {
  const auto& [sources, gates, least] = stored.black;
  for (int shape = 0; shape < kShapes; ++shape) {
    links[shape] = {.source = both_colors<Links>(sources.data(), shape, -8, 24),
                    .gate = both_colors<Links>(gates.data(), shape, -LinkRow::kFloor, kLinkLimit)};
    for (simd::Narrow& part : links[shape].gate.parts) part += LinkRow::kFloor;
    bars[shape] = both_colors<Links>(least.data(), shape, 0, INT8_MAX);
  }
  thresholds = simd::as<Links>(stored.thresholds);
}

NetworkWeights::NetworkWeights(std::string_view payload) {
  const auto black = std::make_unique<ShapeWeights::StoredRows>();
  Payload reader(payload);
  reader.read(*black);
  reader.read(windows.matrix);
  reader.read(windows.thresholds);
  reader.read(near);
  const auto stored_links = std::make_unique<ShapeWeights::StoredLinks>();
  reader.read(*stored_links);
  while (heads.empty() || (heads.size() < 2 && !reader.empty())) {
    for_each_array(heads.emplace_back(), [&](auto& array) { reader.read(array); });
  }
  reader.finish();
  if (can_overflow(windows) || std::ranges::min(windows.thresholds) < 0) {
    throw std::invalid_argument("a window's weight is out of range");
  }
  has_windows = windows.matrix != decltype(windows.matrix){};
  shapes->set_rows(*black);
  shapes->set_links(*stored_links);
}

std::string upgrade_network(std::string_view payload, int version) {
  const auto black = std::make_unique<ShapeWeights::StoredRows>();
  WindowWeights windows{};
  NearWeights near{};
  std::vector<Head> heads;
  Payload reader(payload);
  if (version == 1) {
    reader.read(*black, sizeof *black / 2);
    std::copy_n(black->begin(), kShapes, black->begin() + kShapes);
    read_old_head(reader, version, heads.emplace_back());
    reader.read(near);
  } else {
    reader.read(*black);
    reader.read(windows.matrix);
    reader.read(windows.thresholds);
    reader.read(near);
    while (heads.empty() || (heads.size() < 2 && !reader.empty())) {
      read_old_head(reader, version, heads.emplace_back());
    }
  }
  reader.finish();

  std::string upgraded;
  const auto write = [&](const auto& array) {
    upgraded.append(reinterpret_cast<const char*>(&array), sizeof array);
  };
  write(*black);
  write(windows.matrix);
  write(windows.thresholds);
  write(near);
  upgraded.append(sizeof(ShapeWeights::StoredLinks), '\0');
  for (Head& head : heads) for_each_array(head, write);
  return upgraded;
}

}  // namespace pyengine
