#include "eval/network.hpp"

#include <algorithm>
#include <memory>

#include "eval/payload.hpp"

namespace pyengine {
namespace {

constexpr int kLanes = simd::kBytes / 4;
constexpr int kPointsPerLogit = 200;

template <int kOutputs>
using Sums = std::array<simd::U32, kOutputs / kLanes>;

// bias + weights . inputs
template <int kInputs, int kOutputs>
PYENGINE_INLINE Sums<kOutputs> apply(const Matrix<kInputs, kOutputs>& weights,
                                     const std::int32_t* bias, const std::int16_t* inputs) {
  // Enough independent chains of additions to hide a multiply-add's latency.
  constexpr int kChains = std::max(1, 4 * kLanes / kOutputs);
  std::array<Sums<kOutputs>, kChains> chains{};
  chains[0] = simd::load<Sums<kOutputs>>(bias);
#pragma GCC unroll 32
  for (int pair = 0; pair < kInputs / 2; ++pair) {
    const auto both =
        simd::as<simd::I16>(simd::I32{} + simd::load<std::int32_t>(inputs + 2 * pair));
    Sums<kOutputs>& sums = chains[pair % kChains];
#pragma GCC unroll 16
    for (int i = 0; i < kOutputs / kLanes; ++i) {
      sums[i] = simd::dot_words(sums[i], both, simd::load<simd::I16>(&weights[pair][i * kLanes]));
      simd::keep_in_register(sums[i]);
    }
  }
#pragma GCC unroll 8
  for (int chain = 1; chain < kChains; ++chain) {
    for (int i = 0; i < kOutputs / kLanes; ++i) chains[0][i] += chains[chain][i];
  }
  return chains[0];
}

// Shifts the sums down, clamps them, and writes them as 16-bit words.
template <std::size_t kCount>
PYENGINE_INLINE void narrow(const std::array<simd::U32, kCount>& sums, int shift, std::int16_t low,
                            std::int16_t high, std::int16_t* words) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kCount; i += 2) {
    const simd::I16 packed = simd::pack_saturating(simd::as<simd::I32>(sums[i]) >> shift,
                                                   simd::as<simd::I32>(sums[i + 1]) >> shift);
    simd::store(words + i * kLanes,
                simd::min(simd::max(packed, simd::I16{} + low), simd::I16{} + high));
  }
}

}  // namespace

std::vector<Row> interleave_rows(const std::int8_t* black) {
  const NetworkLines& lines = NetworkLines::shared();
  std::vector<Row> rows(kNetworkRows, Row{});
  for (int row = 1; row < kNetworkRows; ++row) {
    std::array<std::array<std::int8_t, 2>, kChannels> channels{};
    for (int i = 0; i < kChannels; ++i) {
      channels[i] = {black[row * kChannels + i], black[lines.swapped[row] * kChannels + i]};
    }
    rows[row] = simd::as<Row>(channels);
  }
  return rows;
}

NetworkWeights::NetworkWeights(std::string_view payload) {
  const auto black =
      std::make_unique<std::array<std::int8_t, std::size_t{kNetworkRows} * kChannels>>();
  Payload reader(payload);
  reader.read(*black);
  reader.read(first);
  reader.read(first_bias);
  reader.read(second);
  reader.read(second_bias);
  reader.read(output);
  reader.read(output_bias);
  reader.read(policy);
  reader.read(policy_bias);
  reader.read(near);
  reader.finish();
  const auto [low, high] = std::minmax_element(black->begin(), black->end());
  if (*low < -kRowLimit || *high > kRowLimit) {
    throw std::invalid_argument("a line's weight is out of range");
  }
  rows = interleave_rows(black->data());
}

void NetworkEval::reset(const Position& position, const NetworkWeights& weights) {
  weights_ = &weights;
  NetworkModel model;
  model.scaled_row_of_key = NetworkLines::shared().scaled_row_of_key.data();
  model.rows = weights.rows.data();
  tracker_.reset(position, model);
  near_.prepare(weights.near, position.variant().stride());
}

PYENGINE_INLINE NetworkEval::Hidden NetworkEval::hidden(const Position& position) {
  const auto& pool = tracker_.sum(position).channels;
  alignas(64) std::array<std::int16_t, std::size_t{2} * kChannels> inputs;
  for (int at = 0; at < 2 * kChannels; at += simd::kBytes / 2) {
    const auto& half = pool[at < kChannels ? position.turn() : !position.turn()];
    simd::store(&inputs[at],
                simd::min(simd::load<simd::U16>(&half[at % kChannels]), simd::U16{} + INT16_MAX));
  }
  simd::keep_in_memory(inputs);
  const auto& bias = weights_->first_bias[value_context(position)];
  Hidden result;
  narrow(apply<2 * kChannels, kHidden>(weights_->first, bias.data(), inputs.data()), kWeightShift,
         0, INT16_MAX, result.units.data());
  return result;
}

int NetworkEval::value(const Position& position) {
  Hidden first = hidden(position);
  simd::keep_in_memory(first);
  Hidden second;
  narrow(
      apply<kHidden, kHidden>(weights_->second, weights_->second_bias.data(), first.units.data()),
      kWeightShift, 0, INT16_MAX, second.units.data());
  simd::U32 sum{};
  for (int at = 0; at < kHidden; at += simd::kBytes / 2) {
    sum = simd::dot_words(sum, simd::load<simd::I16>(&second.units[at]),
                          simd::load<simd::I16>(&weights_->output[at]));
  }
  const std::int64_t logit = std::int64_t{simd::sum_lanes(sum)} + weights_->output_bias;
  const auto points = static_cast<int>((logit * kPointsPerLogit) >> (2 * kWeightShift));
  return std::clamp(points, -kMaxEval, kMaxEval);
}

void NetworkEval::score_moves(const Position& position, const MoveList& moves,
                              std::int32_t* scores) {
  const int context = move_context(position);
  Hidden first = hidden(position);
  simd::keep_in_memory(first);
  alignas(64) std::array<std::int16_t, std::size_t{2} * kChannels> wide;
  narrow(apply<kHidden, 2 * kChannels>(weights_->policy, weights_->policy_bias[context].data(),
                                       first.units.data()),
         kPolicyShift, -INT8_MAX, INT8_MAX, wide.data());
  const std::int16_t* const black = &wide[position.turn() == kBlack ? 0 : kChannels];
  const std::int16_t* const white = &wide[position.turn() == kBlack ? kChannels : 0];
  Row weights;
  for (int part = 0; part < Row::kVectors; ++part) {
    const int at = part * simd::kBytes / 2;
    weights.parts[part] = simd::as<simd::I8>((simd::load<simd::U16>(black + at) & 0xFF) |
                                             (simd::load<simd::U16>(white + at) << 8));
  }

  const auto& cells = tracker_.cells(position);
  const NetworkModel model = tracker_.model();
  const int count = moves.size();
  const auto dot = [&](int i) __attribute__((always_inline)) {
    const NetworkModel::State& state = cells[moves[std::min(i, count - 1)]];
    simd::U32 sum{};
    for (int part = 0; part < Row::kVectors; ++part) {
      sum = simd::dot_bytes(sum, model.cell(state, part), weights.parts[part]);
    }
    return sum;
  };
  for (int i = 0; i < count; i += 4) {
    simd::sum_lanes(dot(i), dot(i + 1), dot(i + 2), dot(i + 3), scores + i);
  }
  const std::int16_t* const last = near_.around(position, context, 0);
  const std::int16_t* const before = near_.around(position, context, 1);
  for (int i = 0; i < count; ++i) {
    scores[i] = (scores[i] >> kMoveScoreShift) + last[moves[i]] + before[moves[i]];
  }
}

}  // namespace pyengine
