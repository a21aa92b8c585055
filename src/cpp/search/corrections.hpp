// Correction history: a running average of how far the static evaluation fell short of the search's
// score, kept by the last moves played, and added to later evaluations. It works because a local
// fight that the evaluation misjudges comes up again and again, with other stones elsewhere.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/position.hpp"
#include "search/ordering.hpp"
#include "search/score.hpp"
#include "search/tunables.hpp"

namespace pyengine {

class Corrections {
 public:
  void clear() { entries_ = {}; }

  // What to add to the static evaluation.
  [[nodiscard]] PYENGINE_INLINE int of(const Tunables& t, const Position& position) const {
    const auto& entries = entries_[position.turn()];
    const auto [last, pair, lines, earlier] = places(position);
    const int sum = entries[last] * t.correct_last + entries[pair] * t.correct_pair +
                    entries[lines] * t.correct_lines + entries[earlier] * t.correct_earlier;
    return sum / (64 * kPerPoint);
  }

  // A search to `depth` scored `error` points more than the corrected evaluation. Deeper counts
  // more.
  void learn(const Tunables& t, const Position& position, int error, int depth) {
    const int trust = std::min(depth + kPly, 8 * kPly) * t.correct_rate;
    const int step = std::clamp(error, -t.correct_most, t.correct_most) * trust / 128;
    for (const unsigned place : places(position)) {
      pull<kLimit>(entries_[position.turn()][place], std::clamp(step, -kLimit / 2, kLimit / 2));
    }
  }

 private:
  static constexpr int kPerPoint = 32;
  static constexpr int kLimit = 256 * kPerPoint;
  static constexpr int kPlaceBits = 14;

  [[nodiscard]] static unsigned place_of(std::uint64_t number) {
    return static_cast<unsigned>((number * 0x9E3779B97F4A7C15) >> (64 - kPlaceBits));
  }

  // A hash of a move and the stones near it on its four lines. For a move before the root those
  // stones are not known, and only the move counts.
  [[nodiscard]] static std::uint64_t with_lines(const Position& position, int ply) {
    const Windows& windows = position.around_move_to(std::max(ply, 0)).windows;
    const auto line = [&](int direction, int shift) {
      return std::uint64_t{line_key(windows[direction], kShapeReach)} << shift;
    };
    return (line(0, 0) | line(1, 18) | line(2, 36)) * 0x2545F4914F6CDD1D + line(3, 12) +
           static_cast<std::uint64_t>(position.move_to(ply));
  }

  // A position's four entries, chosen by: the last move; the last two moves; the last move and its
  // lines; the move before that and its lines.
  [[nodiscard]] PYENGINE_INLINE static std::array<unsigned, 4> places(const Position& position) {
    const int ply = position.ply();
    const auto last = static_cast<unsigned>(position.move_to(ply) + 1);
    const auto before = static_cast<unsigned>(position.move_to(ply - 1) + 1);
    return {last, place_of(last << kCellBits | before), place_of(with_lines(position, ply)),
            place_of(~with_lines(position, ply - 1))};
  }

  std::array<std::array<std::int16_t, 1 << kPlaceBits>, 2> entries_{};
};

}  // namespace pyengine
