// The network's weights. network.hpp shows how they are used.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/simd.hpp"
#include "board/shapes.hpp"
#include "eval/context.hpp"

namespace pyengine {

constexpr int kChannels = 32;        // of a cell, for each colour
constexpr int kWindowChannels = 32;  // of a window: Black's half, then White's
constexpr int kHidden = 32;
constexpr int kOutputs = 3;    // those of an Estimate
constexpr int kRowLimit = 63;  // so that two rows add up within a byte
// For each colour: the board's sum, the windows' sum and the windows' maximum.
constexpr int kInputs = 2 * (kChannels + kWindowChannels);

// One line's contribution to a cell: Black's and White's channels, interleaved.
struct alignas(64) Row {
  static constexpr int kVectors = 2 * kChannels / simd::kBytes;
  std::array<simd::I8, kVectors> parts;
};

// Each shape has a row for straight lines, and one for diagonals, which cross in other ways.
constexpr int kRows = 2 * kShapes;
[[nodiscard]] constexpr int first_row(int direction) { return direction / 2 * kShapes; }

// Rows from Black's channels alone: kRows times kChannels bytes.
[[nodiscard]] std::vector<Row> interleave_rows(const std::int8_t* black);

// [input pair][output][2]
template <int kFrom, int kTo>
using Matrix = std::array<std::array<std::array<std::int16_t, 2>, kTo>, kFrom / 2>;

// From a block's channels, in the order of a Row, to its share of a window's.
struct alignas(64) WindowWeights {
  static constexpr int kQuads = 2 * kChannels / 4;
  // The products of this many quads are added in 16 bits, the first two of each quad apart from the
  // last two. That cannot overflow while such weights of one sign add up to at most kMostTogether.
  static constexpr int kQuadsTogether = 8;
  static constexpr int kMostTogether = INT16_MAX / INT8_MAX;

  std::array<std::array<std::array<std::int8_t, 4>, kWindowChannels>, kQuads> matrix;
  std::array<std::int16_t, kWindowChannels> thresholds;  // not negative
};

// The layers that see the position from the side to move.
struct alignas(64) Head {
  Matrix<kInputs, kHidden> first;
  std::array<std::array<std::int32_t, kHidden>, kValueContexts> first_bias;
  Matrix<kHidden, kHidden> second;
  std::array<std::int32_t, kHidden> second_bias;
  std::array<std::array<std::int16_t, kHidden>, kOutputs> output;
  Matrix<kHidden, 2 * kChannels> policy;
  std::array<std::array<std::int32_t, 2 * kChannels>, kMoveContexts> policy_bias;
  std::array<std::int32_t, kOutputs> output_bias;
};

// The payload of a file holds Black's rows, the window weights, `near`, and then one or two heads.
struct NetworkWeights {
  // Throws std::invalid_argument if the payload has the wrong size or range.
  explicit NetworkWeights(std::string_view payload);

  // Renju's colours have different rules, so its network has a head for each.
  [[nodiscard]] const Head& head(Color mover) const {
    return mover == kBlack ? heads.front() : heads.back();
  }

  WindowWeights windows{};
  std::vector<Row> rows;
  std::vector<Head> heads;
  NearWeights near{};
  bool has_windows = false;  // if not, their weights are all zero, and the work is skipped
};

// A payload of format 1, which has no windows and no rows for diagonals, as one of today's format
// that gives the same values.
[[nodiscard]] std::string upgrade_network(std::string_view payload);

}  // namespace pyengine
