#include "eval/network.hpp"

#include <algorithm>
#include <cstring>

namespace pyengine {
namespace {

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
    // A product takes some cycles to add, so where outputs are few, inputs take turns at several
    // sums.
    constexpr int kTurns = kVectors < 4 ? 8 / kVectors : 1;
    simd::U32 sums[kTurns * kVectors]{};
#pragma GCC unroll 8
    for (int i = 0; i < kVectors; ++i) {
      sums[i] = simd::load<simd::U32>(bias + first + i * simd::kLanes32);
    }
#pragma GCC unroll 8
    for (int start = 0; start < kFrom / 2; start += kTurns) {
#pragma GCC unroll 8
      for (int i = 0; i < kTurns * kVectors; ++i) {
        const int pair = start + i / kVectors;
        const auto both =
            simd::as<simd::I16>(simd::I32{} + simd::load<std::int32_t>(inputs + 2 * pair));
        const auto factors =
            simd::load<simd::I16>(&weights[pair][first + i % kVectors * simd::kLanes32]);
        sums[i] = simd::pinned(simd::dot_words(sums[i], both, factors));
      }
    }
#pragma GCC unroll 8
    for (int i = kTurns * kVectors - 1; i >= kVectors; --i) sums[i - kVectors] += sums[i];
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

// A layer that gives the mover's weights and then the waiter's, as Black's and White's interleaved.
template <int kTo>
PYENGINE_INLINE std::array<std::uint16_t, kTo / 2> move_weights(const Matrix<kHidden, kTo>& layer,
                                                                const std::int32_t* bias,
                                                                const std::int16_t* hidden,
                                                                Color mover) {
  alignas(64) std::array<std::int16_t, kTo> wide;
  apply<kHidden, kTo>(layer, bias, hidden,
                      {.shift = kPolicyShift, .low = -INT8_MAX, .high = INT8_MAX}, wide.data());
  const std::int16_t* const black = &wide[mover == kBlack ? 0 : kTo / 2];
  const std::int16_t* const white = &wide[mover == kBlack ? kTo / 2 : 0];
  std::array<std::uint16_t, kTo / 2> bytes;
  for (int i = 0; i < kTo / 2; i += simd::kShortWords) {
    simd::store(&bytes[i], (simd::load<simd::Short>(black + i) & 0xFF) |
                               simd::load<simd::Short>(white + i) << 8);
  }
  return bytes;
}

}  // namespace

void NetworkEval::reset(const Position& position, const NetworkWeights& weights) {
  weights_ = &weights;
  hidden_serial_ = UINT64_MAX;
  windows_.prepare(position.variant());
  links_.prepare(position.variant());
  tracker_.reset(position, {.weights = weights.shapes.get(),
                            .windows = &windows_,
                            .links = &links_,
                            .block_sums = windows_.sums(),
                            .blocks_by_cell = windows_.blocks_by_cell(),
                            .lines_by_cell = links_.lines_by_cell()});
  near_.prepare(weights.near, position.variant().stride());
}

const NetworkEval::Hidden& NetworkEval::hidden(const Position& position) {
  // A node's value and its move scores share this layer.
  if (hidden_serial_ == position.serial(position.ply())) return hidden_;
  hidden_serial_ = position.serial(position.ply());
  const NetworkModel::Sum& sum = tracker_.sum(position);
  const WindowPools pools =
      weights_->has_windows ? windows_.pool(sum.blocks, weights_->windows) : WindowPools{};
  const LinkPools lines = links_.pool(sum.lines, weights_->shapes->thresholds);
  alignas(64) std::array<std::int16_t, kInputs> inputs;
  constexpr int kHalf = kWindowChannels / 2;
  for (const Color color : {kBlack, kWhite}) {
    const int side = color == position.turn() ? 0 : 1;
    std::memcpy(&inputs[kCellInputs + side * 2 * kLinkChannels], &lines[color],
                sizeof lines[color]);
    std::int16_t* const own = &inputs[side * kCellInputs / 2];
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

// In points.
PYENGINE_INLINE std::array<int, kOutputs> NetworkEval::outputs(const Position& position) {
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
  simd::sum_lanes(sums[0], sums[1], sums[2], sums[3], totals.data());
  const auto points = [&](int i) {
    const std::int64_t logit = std::int64_t{totals[i]} + head.output_bias[i];
    return static_cast<int>((logit * kPointsPerLogit) >> (2 * kWeightShift));
  };
  return {points(0), points(1), points(2), points(3)};
}

Estimate NetworkEval::estimate(const Position& position) {
  const auto [value, fall, rise, unused] = outputs(position);
  return {
      .value = std::clamp(value, -kMaxEval, kMaxEval), .fall = grade(fall), .rise = grade(rise)};
}

std::optional<int> NetworkEval::draw(const Position& position) {
  const auto& biases = weights_->head(position.turn()).draw_bias;
  if (biases == std::array<std::int32_t, kRooms>{}) return std::nullopt;
  const std::int64_t bias = biases[room_of(position.empty_cells())];
  return outputs(position).back() +
         static_cast<int>((bias * kPointsPerLogit) >> (2 * kWeightShift));
}

void NetworkEval::score_moves(const Position& position, const MoveList& moves,
                              std::int32_t* scores) {
  const Head& head = weights_->head(position.turn());
  const int context = move_context(position);
  const std::int16_t* const units = hidden(position).units.data();
  const Color us = position.turn();
  const auto weights = simd::as<Row>(
      move_weights<2 * kChannels>(head.policy, head.policy_bias[context].data(), units, us));
  const auto by_line =
      move_weights<kLinkBytes>(head.link_policy, head.link_policy_bias[context].data(), units, us);
  Row line_weights;
  for (int part = 0; part < Row::kVectors; ++part) {
    line_weights.parts[part] = simd::as<simd::I8>(simd::load_pair(&by_line, &by_line, part));
  }

  const Links* const lines = tracker_.sum(position).lines;
  const Links* const bars = weights_->shapes->bars.data();
  const auto& cells = tracker_.cells(position);
  const NetworkModel model = tracker_.model();
  const int count = moves.size();
  const auto dot = [&](int i) __attribute__((always_inline)) {
    const NetworkModel::State& state = cells[moves[i]];
    const LineNumbers::OfCell& through = model.lines_by_cell[moves[i]];
    const auto bar = [&](int direction) {
      return reinterpret_cast<const char*>(bars) +
             state[direction] * (sizeof(Links) / NetworkModel::kScale);
    };
    simd::U32 sum{};
    for (int part = 0; part < Row::kVectors; ++part) {
      const auto two_lines = [&](int first) {
        const simd::U8 above =
            simd::excess(simd::load_pair(lines + through[first], lines + through[first + 1], part),
                         simd::load_pair(bar(first), bar(first + 1), part));
        return simd::as<simd::I8>(simd::min(above, simd::U8{} + std::uint8_t{kLinkLimit}));
      };
      sum = simd::dot_bytes(sum, two_lines(0) + two_lines(2), line_weights.parts[part]);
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
