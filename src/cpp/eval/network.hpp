// The network: a value and move scores, in integers that are the same on every CPU level.
//
//   cell     = clamp(sum of its four lines' rows, 0, 127)     kChannels bytes for each colour
//   board    = sum of all cells                               kept up to date by a Tracker
//   window   = relu(matrix . sum of its cells - threshold)    about 8x8 cells: see BlockGrid
//   inputs   = board, and the windows' sum and maximum        the mover's, then the waiter's
//   hidden   = relu(first(inputs) + bias[threat context])
//   estimate = output(relu(second(hidden)))
//   move     = cell . policy(hidden) + nearness to the last two stones
//
// White's channels are Black's for the line with its colours exchanged, so one update serves both.
#pragma once

#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "board/position.hpp"
#include "eval/context.hpp"
#include "eval/network_weights.hpp"
#include "eval/tracker.hpp"
#include "eval/windows.hpp"

namespace pyengine {

constexpr int kWeightShift = 10;    // layer weights and activations are in units of 2^-10
constexpr int kPolicyShift = 14;    // from the policy layer's sums to signed bytes
constexpr int kMoveScoreShift = 4;  // from a cell's dot product to a move score

struct NetworkModel {
  static constexpr bool kFollowsReach = false;
  using Entry = std::uint16_t;  // a scaled Shape
  using State = std::array<Entry, kDirections>;
  struct Sum {
    CellSum board;
    BlockTable blocks;
  };
  struct Delta {
    CellSum board;
    const std::uint16_t* versions;  // of the blocks
  };

  // Shapes are kept times 8: that fits 16 bits, and x86 scales an index by up to 8 for free.
  static constexpr unsigned kScale = 8;

  const Row* rows = nullptr;
  WindowLayer* windows = nullptr;
  // Both are the layer's. Copies here stay in registers.
  CellSum* block_sums = nullptr;
  const std::uint8_t* blocks_by_cell = nullptr;

  [[nodiscard]] PYENGINE_INLINE simd::I8 row(int direction, unsigned entry, int part) const {
    const std::size_t offset = std::size_t{entry} * (sizeof(Row) / kScale);
    const char* const table = reinterpret_cast<const char*>(rows + first_row(direction));
    return reinterpret_cast<const Row*>(table + offset)->parts[part];
  }
  [[nodiscard]] PYENGINE_INLINE static simd::I8 activate(simd::I8 pair, simd::I8 other_pair) {
    return simd::max(simd::add_saturating(pair, other_pair), simd::I8{});
  }
  [[nodiscard]] PYENGINE_INLINE simd::I8 cell(const State& state, int part) const {
    return activate(row(0, state[0], part) + row(1, state[1], part),
                    row(2, state[2], part) + row(3, state[3], part));
  }

  [[nodiscard]] State start(const Position& root, Cell cell) const {
    State state{};
    for (int direction = 0; direction < kDirections; ++direction) {
      state[direction] = static_cast<Entry>(kScale * root.root_shapes().at(cell, direction));
    }
    return state;
  }
  [[nodiscard]] Delta begin_root(Sum& sum) const {
    windows->begin_root(sum.blocks);
    return {.board = {}, .versions = sum.blocks.versions.data()};
  }
  void finish_root(const Delta& delta, Sum& sum) const {
    sum.board = delta.board;
    windows->finish_root(sum.blocks);
  }
  [[nodiscard]] PYENGINE_INLINE Delta begin_move(const Sum& before, Cell move, Sum& sum) const {
    windows->begin_move(before.blocks, move, sum.blocks);
    return {.board = before.board, .versions = sum.blocks.versions.data()};
  }
  PYENGINE_INLINE static void finish_move(const Delta& delta, Sum& sum) {
    for (int part = 0; part < Row::kVectors; ++part) {
      sum.board.words[part] = delta.board.words[part];
      sum.board.white[part] = delta.board.white[part];
    }
  }

  PYENGINE_INLINE void add(Delta& delta, Cell at, const State& state) const {
    CellSum& block = block_of(delta, at);
    for (int part = 0; part < Row::kVectors; ++part) {
      pool(delta, block, part, simd::I8{}, cell(state, part));
    }
  }
  PYENGINE_INLINE void remove(Delta& delta, Cell at, const State& state) const {
    CellSum& block = block_of(delta, at);
    for (int part = 0; part < Row::kVectors; ++part) {
      pool(delta, block, part, cell(state, part), simd::I8{});
    }
  }
  PYENGINE_INLINE Entry change(Delta& delta, Cell at, const State& state, int direction,
                               unsigned shape) const {
    CellSum& block = block_of(delta, at);
    const unsigned entry = kScale * shape;
    // Read before the block is written, which the compiler fears may be the same memory.
    const std::array<unsigned, kDirections> lines{state[direction], state[direction ^ 1],
                                                  state[direction ^ 2], state[direction ^ 3]};
#pragma GCC unroll 4
    for (int part = 0; part < Row::kVectors; ++part) {
      const simd::I8 partner = row(direction, lines[1], part);
      const simd::I8 others =
          row(direction ^ 2, lines[2], part) + row(direction ^ 2, lines[3], part);
      pool(delta, block, part, activate(partner + row(direction, lines[0], part), others),
           activate(partner + row(direction, entry, part), others));
    }
    return static_cast<Entry>(entry);
  }
  static void exchange(State& state, Entry& entry, int direction) {
    std::swap(state[direction], entry);
  }

 private:
  [[nodiscard]] PYENGINE_INLINE CellSum& block_of(const Delta& delta, Cell at) const {
    return block_sums[delta.versions[blocks_by_cell[at]]];
  }
  PYENGINE_INLINE static void pool(Delta& delta, CellSum& block, int part, simd::I8 before,
                                   simd::I8 after) {
    const simd::I16 change = simd::as<simd::I16>(after) - simd::as<simd::I16>(before);
    const auto words = simd::as<simd::U16>(change);
    const auto white = simd::as<simd::U16>(simd::round_shift_8(change));
    delta.board.words[part] = simd::pinned(delta.board.words[part] + words);
    delta.board.white[part] = simd::pinned(delta.board.white[part] + white);
    block.words[part] += words;
    block.white[part] += white;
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
  WindowLayer windows_;
  NearScores near_;
  Hidden hidden_{};
  std::uint64_t hidden_serial_ = 0;
  const NetworkWeights* weights_ = nullptr;
};

}  // namespace pyengine
