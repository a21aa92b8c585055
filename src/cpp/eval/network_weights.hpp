// The network's weights. network.hpp shows how they are used.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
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
constexpr int kLinkChannels = 16;  // of a line, for each colour
constexpr int kOutputs = 4;        // those of an Estimate, and the chance of a draw
constexpr int kRowLimit = 63;      // so that two rows add up within a byte
// For each colour: the board's sum, the windows' sum and the windows' maximum.
constexpr int kCellInputs = 2 * (kChannels + kWindowChannels);
// And then for each colour: the lines' sum and the lines' maximum.
constexpr int kInputs = kCellInputs + 4 * kLinkChannels;

// The draw's logit has a bias by the room that is left.
constexpr int kRooms = 32;
[[nodiscard]] constexpr int room_of(int empty_cells) {
  return std::min(empty_cells / 8, kRooms - 1);
}

// One line's contribution to a cell: Black's and White's channels, interleaved.
struct alignas(64) Row {
  static constexpr int kVectors = 2 * kChannels / simd::kBytes;
  std::array<simd::I8, kVectors> parts;
};

// Each shape has a row for straight lines, and one for diagonals, which cross in other ways.
constexpr int kRows = 2 * kShapes;
[[nodiscard]] constexpr int first_row(int direction) { return direction / 2 * kShapes; }

// Black's and White's channels of a link, interleaved. See links.hpp.
constexpr int kLinkBytes = 2 * kLinkChannels;
constexpr std::int8_t kLinkLimit = 31;
struct alignas(kLinkBytes) Links {
  static constexpr int kVectors = kLinkBytes / simd::kNarrowBytes;
  std::array<simd::Narrow, kVectors> parts;
};

struct alignas(64) LinkRow {
  // Added to every gate here, so that a saturating sum stops at kLinkLimit above it.
  static constexpr std::int8_t kFloor = INT8_MAX - kLinkLimit;

  Links source;
  Links gate;
};

// The weights that go by the shape of a line. They lie together, so that one pointer reaches all.
// A file has only Black's channels. Both setters throw std::invalid_argument if a sum of them could
// overflow a byte.
struct ShapeWeights {
  using StoredRows = std::array<std::array<std::int8_t, kChannels>, kRows>;
  struct StoredLinks {
    // Sources, gates and bars.
    std::array<std::array<std::array<std::int8_t, kLinkChannels>, kShapes>, 3> black;
    std::array<std::int8_t, kLinkBytes> thresholds;
  };

  void set_rows(const StoredRows& black);
  void set_links(const StoredLinks& stored);

  std::array<Row, kRows> rows;
  std::array<LinkRow, kShapes> links;
  std::array<Links, kShapes>
      bars;          // that a line must pass to count for a move with this shape on it
  Links thresholds;  // that a line must pass to count in the value
};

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
  Matrix<kHidden, kLinkBytes> link_policy;
  std::array<std::array<std::int32_t, kLinkBytes>, kMoveContexts> link_policy_bias;
  std::array<std::int32_t, kRooms> draw_bias;  // all zero if the network knows nothing of draws
  std::array<std::int32_t, kOutputs> output_bias;
};

// The payload of a file holds Black's rows, the window weights, `near`, the links, and then one or
// two heads.
struct NetworkWeights {
  // Throws std::invalid_argument if the payload has the wrong size or range.
  explicit NetworkWeights(std::string_view payload);

  // Renju's colours have different rules, so its network has a head for each.
  [[nodiscard]] const Head& head(Color mover) const {
    return mover == kBlack ? heads.front() : heads.back();
  }

  WindowWeights windows{};
  std::unique_ptr<ShapeWeights> shapes = std::make_unique<ShapeWeights>();
  std::vector<Head> heads;
  NearWeights near{};
  bool has_windows = false;  // if not, their weights are all zero, and the work is skipped
};

// A payload of an older format, as one of today's that gives the same values. Format 2 has no links
// and no draws. Format 1 has no windows either, and no rows for diagonals.
[[nodiscard]] std::string upgrade_network(std::string_view payload, int version);

}  // namespace pyengine
