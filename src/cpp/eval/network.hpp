// The network: a value and move scores, in integers that are the same on every CPU level.
//
//   cell     = clamp(sum of its four lines' rows, 0, 127)     kChannels bytes for each colour
//   pool     = sum of all cells                               kept up to date by a Tracker
//   hidden   = relu(first(pool: the mover's half, then the waiter's) + bias[threat context])
//   estimate = output(relu(second(hidden)))
//   move     = cell . policy(hidden) + nearness to the last two stones
//
// White's channels are Black's for the line with its colours exchanged, so one update serves both.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/simd.hpp"
#include "board/position.hpp"
#include "eval/context.hpp"
#include "eval/network_lines.hpp"
#include "eval/tracker.hpp"

namespace pyengine {

constexpr int kChannels = 32;
constexpr int kHidden = 32;
constexpr int kOutputs = 3;         // those of an Estimate
constexpr int kRowLimit = 63;       // so that two rows add up within a byte
constexpr int kWeightShift = 10;    // layer weights and activations are in units of 2^-10
constexpr int kPolicyShift = 14;    // from the policy layer's sums to signed bytes
constexpr int kMoveScoreShift = 4;  // from a cell's dot product to a move score

// One line's contribution to a cell: Black's and White's channels, interleaved.
struct alignas(64) Row {
  static constexpr int kVectors = 2 * kChannels / simd::kBytes;
  std::array<simd::I8, kVectors> parts;
};

// [input pair][output][2]
template <int kFrom, int kTo>
using Matrix = std::array<std::array<std::array<std::int16_t, 2>, kTo>, kFrom / 2>;

struct NetworkWeights {
  // Throws std::invalid_argument if the payload has the wrong size or range.
  explicit NetworkWeights(std::string_view payload);

  alignas(64) Matrix<2 * kChannels, kHidden> first{};
  alignas(64) std::array<std::array<std::int32_t, kHidden>, kValueContexts> first_bias{};
  alignas(64) Matrix<kHidden, kHidden> second{};
  alignas(64) std::array<std::int32_t, kHidden> second_bias{};
  alignas(64) std::array<std::array<std::int16_t, kHidden>, kOutputs> output{};
  alignas(64) Matrix<kHidden, 2 * kChannels> policy{};
  alignas(64) std::array<std::array<std::int32_t, 2 * kChannels>, kMoveContexts> policy_bias{};
  std::array<std::int32_t, kOutputs> output_bias{};
  NearWeights near{};
  std::vector<Row> rows;
};

// Rows from Black's channels alone: kShapes times kChannels bytes.
[[nodiscard]] std::vector<Row> interleave_rows(const std::int8_t* black);

struct NetworkModel {
  static constexpr bool kFollowsReach = false;
  using Entry = std::uint16_t;  // a scaled Shape
  using State = std::array<Entry, kDirections>;
  struct alignas(64) Sum {
    std::array<std::array<std::uint16_t, kChannels>, 2> channels;
  };
  // Read as 16-bit words, a cell is black + 256 * white. Summing those words, and White's part
  // apart, is cheaper than widening both.
  struct Delta {
    std::array<simd::U16, Row::kVectors> words;
    std::array<simd::U16, Row::kVectors> white;
  };

  // Shapes are kept times 8: that fits 16 bits, and x86 scales an index by up to 8 for free.
  static constexpr unsigned kScale = 8;

  const Row* rows = nullptr;

  [[nodiscard]] PYENGINE_INLINE simd::I8 row(unsigned entry, int part) const {
    const std::size_t offset = std::size_t{entry} * (sizeof(Row) / kScale);
    return reinterpret_cast<const Row*>(reinterpret_cast<const char*>(rows) + offset)->parts[part];
  }
  [[nodiscard]] PYENGINE_INLINE static simd::I8 activate(simd::I8 pair, simd::I8 other_pair) {
    return simd::max(simd::add_saturating(pair, other_pair), simd::I8{});
  }
  [[nodiscard]] PYENGINE_INLINE simd::I8 cell(const State& state, int part) const {
    return activate(row(state[0], part) + row(state[1], part),
                    row(state[2], part) + row(state[3], part));
  }

  [[nodiscard]] State start(const Position& root, Cell cell) const {
    State state{};
    for (int direction = 0; direction < kDirections; ++direction) {
      state[direction] = static_cast<Entry>(kScale * root.root_shapes().at(cell, direction));
    }
    return state;
  }
  PYENGINE_INLINE void add(Delta& delta, const State& state) const {
    for (int part = 0; part < Row::kVectors; ++part)
      pool(delta, part, simd::I8{}, cell(state, part));
  }
  PYENGINE_INLINE void remove(Delta& delta, const State& state) const {
    for (int part = 0; part < Row::kVectors; ++part)
      pool(delta, part, cell(state, part), simd::I8{});
  }
  PYENGINE_INLINE Entry change(Delta& delta, const State& state, int direction,
                               unsigned shape) const {
    const unsigned entry = kScale * shape;
    for (int part = 0; part < Row::kVectors; ++part) {
      const simd::I8 partner = row(state[direction ^ 1], part);
      const simd::I8 others = row(state[direction ^ 2], part) + row(state[direction ^ 3], part);
      pool(delta, part, activate(partner + row(state[direction], part), others),
           activate(partner + row(entry, part), others));
    }
    return static_cast<Entry>(entry);
  }
  static void exchange(State& state, Entry& entry, int direction) {
    std::swap(state[direction], entry);
  }
  [[nodiscard]] PYENGINE_INLINE static Sum total(const Sum& sum, const Delta& delta) {
    Sum result;
    for (int part = 0; part < Row::kVectors; ++part) {
      const int at = part * simd::kBytes / 2;
      const simd::U16 white = delta.white[part];
      const simd::U16 black = delta.words[part] - (white << 8);
      simd::store(&result.channels[0][at], simd::load<simd::U16>(&sum.channels[0][at]) + black);
      simd::store(&result.channels[1][at], simd::load<simd::U16>(&sum.channels[1][at]) + white);
    }
    return result;
  }

 private:
  PYENGINE_INLINE static void pool(Delta& delta, int part, simd::I8 before, simd::I8 after) {
    const simd::I16 words = simd::as<simd::I16>(after) - simd::as<simd::I16>(before);
    delta.words[part] = simd::pinned(delta.words[part] + simd::as<simd::U16>(words));
    delta.white[part] =
        simd::pinned(delta.white[part] + simd::as<simd::U16>(simd::round_shift_8(words)));
  }
};

// Every method needs a scanned Position: the one that reset() saw, moved on by any moves.
class NetworkEval {
 public:
  // The games that the network was made for.
  [[nodiscard]] static bool covers(const Variant& variant) {
    return variant.connect() == 5 && std::min(variant.width(), variant.height()) >= 5;
  }

  void reset(const Position& position, const NetworkWeights& weights);
  // For the side to move.
  [[nodiscard]] Estimate estimate(const Position& position);
  // Writes a score for each move, and may write MoveList::kSlack more.
  void score_moves(const Position& position, const MoveList& moves, std::int32_t* scores);

 private:
  struct alignas(64) Hidden {
    std::array<std::int16_t, kHidden> units;
  };
  [[nodiscard]] const Hidden& hidden(const Position& position);

  Tracker<NetworkModel> tracker_;
  NearScores near_;
  Hidden hidden_{};
  std::uint64_t hidden_serial_ = 0;
  const NetworkWeights* weights_ = nullptr;
};

}  // namespace pyengine
