// The network: a value and move scores, in integers that are the same on every CPU level.
//
//   cell     = clamp(sum of its four lines' rows, 0, 127)     kChannels bytes for each colour
//   board    = sum of all cells                               kept up to date by a Tracker
//   window   = relu(matrix . sum of its cells - threshold)    about 8x8 cells: see BlockGrid
//   line     = relu(sum of its cells' links - threshold)      a row, column or diagonal: links.hpp
//   inputs   = board; the windows' and lines' sum and maximum the mover's, then the waiter's
//   hidden   = relu(first(inputs) + bias[threat context])
//   estimate = output(relu(second(hidden)))
//   move     = [cell, its four lines] . policy(hidden) + nearness to the last two stones
//
// White's channels are Black's for the line with its colours exchanged, so one update serves both.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/simd.hpp"
#include "board/position.hpp"
#include "eval/context.hpp"
#include "eval/links.hpp"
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
    Links* lines;
  };
  struct Delta {
    CellSum board;
    const std::uint16_t* versions;  // of the blocks
    Links* lines;
  };

  // Shapes are kept times 8: that fits 16 bits, and x86 scales an index by up to 8 for free.
  static constexpr unsigned kScale = 8;

  const ShapeWeights* weights = nullptr;
  WindowLayer* windows = nullptr;
  LinkLayer* links = nullptr;
  // These are the layers'. Copies here stay in registers.
  CellSum* block_sums = nullptr;
  const std::uint8_t* blocks_by_cell = nullptr;
  const LineNumbers::OfCell* lines_by_cell = nullptr;

  [[nodiscard]] PYENGINE_INLINE simd::I8 row(int direction, unsigned entry, int part) const {
    const std::size_t offset = std::size_t{entry} * (sizeof(Row) / kScale);
    const char* const table = reinterpret_cast<const char*>(&weights->rows[first_row(direction)]);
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
    sum.lines = links->begin_root();
    return {.board = {}, .versions = sum.blocks.versions.data(), .lines = sum.lines};
  }
  void finish_root(const Delta& delta, Sum& sum) const {
    sum.board = delta.board;
    windows->finish_root(sum.blocks);
  }
  [[nodiscard]] PYENGINE_INLINE Delta begin_move(const Sum& before, Cell move, Sum& sum) const {
    windows->begin_move(before.blocks, move, sum.blocks);
    sum.lines = links->begin_move(before.lines);
    return {.board = before.board, .versions = sum.blocks.versions.data(), .lines = sum.lines};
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
    relink(delta, at, state, true);
  }
  PYENGINE_INLINE void remove(Delta& delta, Cell at, const State& state) const {
    CellSum& block = block_of(delta, at);
    for (int part = 0; part < Row::kVectors; ++part) {
      pool(delta, block, part, cell(state, part), simd::I8{});
    }
    relink(delta, at, state, false);
  }
  // A loop for each direction, so that a neighbour's own lines are at fixed steps from the move's.
  PYENGINE_INLINE void change_all(Delta& delta, Cell move, const State* centre,
                                  const Variant& variant, const Shapes& shapes,
                                  Entry* entries) const {
    const LineNumbers::OfCell through = lines_by_cell[move];
    const Around around{.cell = centre,
                        .block = blocks_by_cell + move,
                        .lines = {delta.lines + through[0], delta.lines + through[1],
                                  delta.lines + through[2], delta.lines + through[3]},
                        .empty = shapes.empty()};
    for (int i = 0; i < Shapes::kCount; ++i) entries[i] = static_cast<Entry>(kScale * shapes[i]);
    change_line<0>(delta, around, variant.step(0), entries);
    change_line<1>(delta, around, variant.step(1), entries);
    change_line<2>(delta, around, variant.step(2), entries);
    change_line<3>(delta, around, variant.step(3), entries);
  }
  static void exchange(State& state, Entry& entry, int direction) {
    std::swap(state[direction], entry);
  }

 private:
  // A move's place in each array. Its neighbours are at fixed steps from these.
  struct Around {
    const State* cell;
    const std::uint8_t* block;
    std::array<Links*, kDirections> lines;
    std::uint32_t empty;
  };

  [[nodiscard]] PYENGINE_INLINE const LinkRow& link_row(unsigned entry) const {
    const std::size_t offset = std::size_t{entry} * (sizeof(LinkRow) / kScale);
    const char* const table = reinterpret_cast<const char*>(weights->links.data());
    return *reinterpret_cast<const LinkRow*>(table + offset);
  }
  PYENGINE_INLINE static void add_to(simd::Narrow& sum, simd::UnsignedNarrow change) {
    sum = simd::as<simd::Narrow>(simd::as<simd::UnsignedNarrow>(sum) + change);
  }

  // Adds a cell's links to its lines, or takes them away.
  PYENGINE_INLINE void relink(Delta& delta, Cell at, const State& state, bool adds) const {
    for (int part = 0; part < Links::kVectors; ++part) {
      simd::Narrow sources{};
      for (const Entry entry : state) sources += link_row(entry).source.parts[part];
      for (int direction = 0; direction < kDirections; ++direction) {
        const auto link =
            link_of(sources, link_row(state[direction]).gate.parts[part]) - LinkRow::kFloor;
        add_to(delta.lines[lines_by_cell[at][direction]].parts[part], adds ? link : -link);
      }
    }
  }

  template <int kAlong>
  PYENGINE_INLINE void change_line(Delta& delta, const Around& around, std::ptrdiff_t step,
                                   const Entry* entries) const {
    std::array<simd::UnsignedNarrow, Links::kVectors> own{};
    // Bit 4 + n is for the cell n steps along. Shapes has the four before, and 16 later those
    // after.
    const std::uint32_t ours = around.empty >> (kShapeReach * kAlong);
    for (std::uint32_t left = (ours & 15) | (ours >> 16 & 15) << 5; left != 0; left &= left - 1) {
      const std::ptrdiff_t offset = std::countr_zero(left) - kShapeReach;
      const std::ptrdiff_t neighbour =
          kShapeReach * kAlong + offset + (offset < 0 ? kShapeReach : 15);
      const State& state = around.cell[offset * step];
      // Read before any sum is written, which the compiler fears may be the same memory.
      const std::array<unsigned, kDirections> lines{state[kAlong], state[kAlong ^ 1],
                                                    state[kAlong ^ 2], state[kAlong ^ 3]};
      const unsigned entry = entries[neighbour];
      CellSum& block = block_sums[delta.versions[around.block[offset * step]]];
#pragma GCC unroll 4
      for (int part = 0; part < Row::kVectors; ++part) {
        const simd::I8 partner = row(kAlong, lines[1], part);
        const simd::I8 others = row(kAlong ^ 2, lines[2], part) + row(kAlong ^ 2, lines[3], part);
        pool(delta, block, part, activate(partner + row(kAlong, lines[0], part), others),
             activate(partner + row(kAlong, entry, part), others));
      }
#pragma GCC unroll 2
      for (int part = 0; part < Links::kVectors; ++part) {
        const auto source = [&](unsigned of) { return link_row(of).source.parts[part]; };
        const auto gate = [&](unsigned of) { return link_row(of).gate.parts[part]; };
        const simd::Narrow others = source(lines[1]) + source(lines[2]) + source(lines[3]);
        const simd::Narrow before = others + source(lines[0]);
        const simd::Narrow after = others + source(entry);
        own[part] =
            simd::pinned(own[part] + link_of(after, gate(entry)) - link_of(before, gate(lines[0])));
#pragma GCC unroll 3
        for (int other = 1; other < kDirections; ++other) {
          Links& line =
              around.lines[kAlong ^ other][offset * LineNumbers::slope(kAlong, kAlong ^ other)];
          const simd::Narrow open = gate(lines[other]);
          add_to(line.parts[part], link_of(after, open) - link_of(before, open));
        }
      }
    }
    for (int part = 0; part < Links::kVectors; ++part)
      add_to(around.lines[kAlong]->parts[part], own[part]);
  }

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
  // The chance of a draw, as a logit in points. Nothing if the network knows nothing of draws.
  [[nodiscard]] std::optional<int> draw(const Position& position);
  // Writes a score for each move, and may write MoveList::kSlack more.
  void score_moves(const Position& position, const MoveList& moves, std::int32_t* scores);

 private:
  struct alignas(64) Hidden {
    std::array<std::int16_t, kHidden> units;
  };
  [[nodiscard]] const Hidden& hidden(const Position& position);
  [[nodiscard]] std::array<int, kOutputs> outputs(const Position& position);

  Tracker<NetworkModel> tracker_;
  WindowLayer windows_;
  LinkLayer links_;
  NearScores near_;
  Hidden hidden_{};
  std::uint64_t hidden_serial_ = 0;
  const NetworkWeights* weights_ = nullptr;
};

}  // namespace pyengine
