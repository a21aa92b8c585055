// The table evaluation: every empty cell is worth what its four patterns are, to each side.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "board/position.hpp"
#include "eval/context.hpp"
#include "eval/tracker.hpp"

namespace pyengine {

// A "quad" is one colour's four patterns on a cell, a nibble each. A "code" numbers the quads
// without regard to order, and is what the weights file is indexed by.
constexpr int kQuads = 1 << 16;
constexpr int kPatternCodes = 3060;    // multisets of 4 out of kPatternCount
constexpr int kPatternValueShift = 3;  // the file's cell values are in eighths of a point

// The sorted patterns of each code.
[[nodiscard]] std::vector<std::array<std::uint8_t, kDirections>> patterns_of_codes();
// The code of each quad.
[[nodiscard]] std::vector<std::uint16_t> codes_of_quads();

struct PatternWeights {
  // Throws std::invalid_argument if the payload has the wrong size.
  explicit PatternWeights(std::string_view payload);

  // Two sums in one: the quad's worth to the mover, plus 2^32 times its worth to the waiter.
  std::vector<std::int64_t> values;
  // [context][quad]: the score of a move that builds the quad, and of one that blocks it.
  std::vector<std::array<std::int16_t, 2>> moves;
  std::array<std::int16_t, kValueContexts> context_values{};
  NearWeights near{};
};

struct PatternModel {
  static constexpr bool kFollowsReach = true;
  using State = std::uint32_t;  // Black's quad, and White's above it
  using Entry = State;
  using Sum = std::array<std::int64_t, 2>;
  using Delta = Sum;

  const PatternTable* table = nullptr;
  const std::uint8_t* patterns = nullptr;
  const std::int64_t* values = nullptr;

  [[nodiscard]] static unsigned quad(State state, Color color) {
    return (state >> (16 * color)) & 0xFFFF;
  }

  [[nodiscard]] State start(const Position& root, Cell cell) const {
    const Windows windows = root.lines().windows(cell);
    State state = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      state = with(state, direction, table->index(windows[direction]));
    }
    return state;
  }
  PYENGINE_INLINE void add(Delta& delta, Cell /*cell*/, State state) const {
    delta[kBlack] += values[quad(state, kBlack)];
    delta[kWhite] += values[quad(state, kWhite)];
  }
  PYENGINE_INLINE void remove(Delta& delta, Cell /*cell*/, State state) const {
    delta[kBlack] -= values[quad(state, kBlack)];
    delta[kWhite] -= values[quad(state, kWhite)];
  }
  PYENGINE_INLINE Entry change(Delta& delta, Cell cell, State state, int direction,
                               unsigned key) const {
    const State next = with(state, direction, key);
    remove(delta, cell, state);
    add(delta, cell, next);
    return next;
  }
  static void exchange(State& state, Entry& entry, int /*direction*/) { std::swap(state, entry); }
  [[nodiscard]] static Delta begin_root(Sum& /*sum*/) { return {}; }
  [[nodiscard]] static Delta begin_move(const Sum& before, Cell /*move*/, Sum& /*sum*/) {
    return before;
  }
  static void finish_root(const Delta& delta, Sum& sum) { sum = delta; }
  static void finish_move(const Delta& delta, Sum& sum) { sum = delta; }

 private:
  [[nodiscard]] PYENGINE_INLINE State with(State state, int direction, unsigned key) const {
    const State mask = 0x000F000FU << (4 * direction);
    return (state & ~mask) | ((patterns[key] * (0x1001U << (4 * direction))) & mask);
  }
};

// Every method needs a scanned Position: the one that reset() saw, moved on by any moves.
class PatternEval {
 public:
  void reset(const Position& position, const PatternWeights& weights);

  // For the side to move.
  [[nodiscard]] int value(const Position& position) {
    const Color us = position.turn();
    const int cells = chances(position, us) - chances(position, !us);
    return std::clamp(cells + weights_->context_values[value_context(position)], -kMaxEval,
                      kMaxEval);
  }

  // What the cells are worth to one side.
  [[nodiscard]] PYENGINE_INLINE int chances(const Position& position, Color color) {
    const std::int64_t both = tracker_.sum(position)[color];
    const auto moving = static_cast<std::int32_t>(both);
    const auto waiting = static_cast<std::int32_t>((both - moving) >> 32);
    return (color == position.turn() ? moving : waiting) >> kPatternValueShift;
  }

  // Writes a score for each move.
  void score_moves(const Position& position, const MoveList& moves, std::int32_t* scores);

 private:
  Tracker<PatternModel> tracker_;
  NearScores near_;
  const PatternWeights* weights_ = nullptr;
};

}  // namespace pyengine
