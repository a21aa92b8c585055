#include "eval/network.hpp"

#include <algorithm>
#include <cstring>

namespace pyengine {
namespace {

constexpr int kPointsPerLogit = 200;

struct Clamp {
  int shift;
  std::int16_t low;
  std::int16_t high;
};
constexpr Clamp kRectify{.shift = kWeightShift, .low = 0, .high = INT16_MAX};

// The nearest of Estimate::kSwings.
int grade(int points) {
  constexpr int kStep = 8;
  static constexpr auto kGrades = [] {
    const auto& swings = Estimate::kSwings;
    std::array<std::uint8_t, Estimate::kSwings.back() / kStep> grades{};
    std::uint8_t nearest = 0;
    for (int i = 0; i < std::ssize(grades); ++i) {
      const bool higher = nearest + 1U < swings.size();
      if (higher && 2 * kStep * i >= swings[nearest] + swings[nearest + 1]) ++nearest;
      grades[i] = nearest;
    }
    return grades;
  }();
  return kGrades[std::clamp<int>(points / kStep, 0, kGrades.size() - 1)];
}

// outputs = (bias + weights . inputs), shifted down and clamped.
template <int kFrom, int kTo>
PYENGINE_INLINE void apply(const Matrix<kFrom, kTo>& weights, const std::int32_t* bias,
                           const std::int16_t* inputs, Clamp clamp, std::int16_t* outputs) {
  // As many outputs at a time as leave their sums in registers.
  constexpr int kVectors = std::min(8, kTo / simd::kLanes32);
  for (int first = 0; first < kTo; first += kVectors * simd::kLanes32) {
    simd::U32 sums[kVectors];
#pragma GCC unroll 8
    for (int i = 0; i < kVectors; ++i)
      sums[i] = simd::load<simd::U32>(bias + first + i * simd::kLanes32);
#pragma GCC unroll 8
    for (int pair = 0; pair < kFrom / 2; ++pair) {
      const auto both =
          simd::as<simd::I16>(simd::I32{} + simd::load<std::int32_t>(inputs + 2 * pair));
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        const auto factors = simd::load<simd::I16>(&weights[pair][first + i * simd::kLanes32]);
        sums[i] = simd::pinned(simd::dot_words(sums[i], both, factors));
      }
    }
#pragma GCC unroll 4
    for (int i = 0; i < kVectors; i += 2) {
      const simd::I16 packed =
          simd::pack_saturating(simd::as<simd::I32>(sums[i]) >> clamp.shift,
                                simd::as<simd::I32>(sums[i + 1]) >> clamp.shift);
      simd::store(outputs + first + i * simd::kLanes32,
                  simd::min(simd::max(packed, simd::I16{} + clamp.low), simd::I16{} + clamp.high));
    }
  }
}

}  // namespace

void NetworkEval::reset(const Position& position, const NetworkWeights& weights) {
  weights_ = &weights;
  hidden_serial_ = UINT64_MAX;
  windows_.prepare(position.variant());
  tracker_.reset(position, {.rows = weights.rows.data(),
                            .windows = &windows_,
                            .block_sums = windows_.sums(),
                            .blocks_by_cell = windows_.blocks_by_cell()});
  near_.prepare(weights.near, position.variant().stride());
}

const NetworkEval::Hidden& NetworkEval::hidden(const Position& position) {
  // A node's value and its move scores share this layer.
  if (hidden_serial_ == position.serial(position.ply())) return hidden_;
  hidden_serial_ = position.serial(position.ply());
  const NetworkModel::Sum& sum = tracker_.sum(position);
  const WindowPools pools =
      weights_->has_windows ? windows_.pool(sum.blocks, weights_->windows) : WindowPools{};
  alignas(64) std::array<std::int16_t, kInputs> inputs;
  constexpr int kHalf = kWindowChannels / 2;
  for (const Color color : {kBlack, kWhite}) {
    std::int16_t* const own = &inputs[color == position.turn() ? 0 : kInputs / 2];
    for (int part = 0; part < Row::kVectors; ++part) {
      const simd::U16 board = color == kBlack ? sum.board.black(part) : sum.board.white[part];
      simd::store(own + part * simd::kBytes / 2, simd::min(board, simd::U16{} + INT16_MAX));
    }
    std::memcpy(own + kChannels, &pools.sum[color * kHalf], kHalf * sizeof *own);
    std::memcpy(own + kChannels + kHalf, &pools.maximum[color * kHalf], kHalf * sizeof *own);
  }
  simd::keep_in_memory(inputs);
  const Head& head = weights_->head(position.turn());
  apply<kInputs, kHidden>(head.first, head.first_bias[value_context(position)].data(),
                          inputs.data(), kRectify, hidden_.units.data());
  return hidden_;
}

Estimate NetworkEval::estimate(const Position& position) {
  const Head& head = weights_->head(position.turn());
  Hidden second;
  apply<kHidden, kHidden>(head.second, head.second_bias.data(), hidden(position).units.data(),
                          kRectify, second.units.data());
  std::array<simd::U32, kOutputs> sums{};
  for (int at = 0; at < kHidden; at += simd::kBytes / 2) {
    for (int i = 0; i < kOutputs; ++i) {
      sums[i] = simd::dot_words(sums[i], simd::load<simd::I16>(&second.units[at]),
                                simd::load<simd::I16>(&head.output[i][at]));
    }
  }
  std::array<std::int32_t, 4> totals{};
  simd::sum_lanes(sums[0], sums[1], sums[2], simd::U32{}, totals.data());
  const auto points = [&](int i) {
    const std::int64_t logit = std::int64_t{totals[i]} + head.output_bias[i];
    return static_cast<int>((logit * kPointsPerLogit) >> (2 * kWeightShift));
  };
  return {.value = std::clamp(points(0), -kMaxEval, kMaxEval),
          .fall = grade(points(1)),
          .rise = grade(points(2))};
}

void NetworkEval::score_moves(const Position& position, const MoveList& moves,
                              std::int32_t* scores) {
  const Head& head = weights_->head(position.turn());
  const int context = move_context(position);
  alignas(64) std::array<std::int16_t, std::size_t{2} * kChannels> wide;
  apply<kHidden, 2 * kChannels>(
      head.policy, head.policy_bias[context].data(), hidden(position).units.data(),
      {.shift = kPolicyShift, .low = -INT8_MAX, .high = INT8_MAX}, wide.data());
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
    const NetworkModel::State& state = cells[moves[i]];
    simd::U32 sum{};
    for (int part = 0; part < Row::kVectors; ++part) {
      sum = simd::dot_bytes(sum, model.cell(state, part), weights.parts[part]);
    }
    return sum;
  };
  int done = 0;
  for (; done + 4 <= count; done += 4) {
    simd::sum_lanes(dot(done), dot(done + 1), dot(done + 2), dot(done + 3), scores + done);
  }
  if (done < count) {
    const int end = count - 1;
    simd::sum_lanes(dot(done), dot(std::min(done + 1, end)), dot(end), simd::U32{}, scores + done);
  }
  const std::int16_t* const last = near_.around(position, context, 0);
  const std::int16_t* const before = near_.around(position, context, 1);
  for (int i = 0; i < count; ++i) {
    scores[i] = (scores[i] >> kMoveScoreShift) + last[moves[i]] + before[moves[i]];
  }
}

}  // namespace pyengine
