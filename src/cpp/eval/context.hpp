// What both evaluations know besides the lines: the threats in the air, and the last two moves.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "board/position.hpp"

namespace pyengine {

// Values are in points. A move score of 64 doubles a move's odds.
constexpr int kPointsPerLogit = 200;  // of the winning chance
constexpr int kMaxEval = 6000;
constexpr int kScorePerBit = 64;

// A static value, and how far a search may well move it down or up.
struct Estimate {
  static constexpr int kUsualSwing = 3;
  static constexpr int kSwingBits = 3;
  // The points that each grade of swing stands for.
  static constexpr std::array<int, 1 << kSwingBits> kSwings{40, 70, 110, 160, 230, 330, 480, 750};

  int value = 0;
  int fall = kUsualSwing;
  int rise = kUsualSwing;
};

constexpr int kValueContexts = 128;
constexpr int kMoveContexts = 4;

// Which threats each side has, as seven bits.
[[nodiscard]] PYENGINE_INLINE int value_context(const Position& position) {
  const Threats& threats = position.threats();
  const Color us = position.turn();
  const auto bit = [&](Color color, Threat threat, int place) {
    return static_cast<int>(threats.any(color, threat)) << place;
  };
  return bit(us, kDouble, 0) | bit(us, kFour, 1) | bit(us, kFourThree, 2) | bit(!us, kDouble, 3) |
         bit(!us, kFour, 4) | bit(!us, kFourThree, 5) | bit(!us, kUnstoppable, 6);
}

// The opponent's worst threat.
[[nodiscard]] inline int move_context(const Position& position) {
  const Threats& threats = position.threats();
  const Color them = !position.turn();
  if (threats.any(them, kUnstoppable)) return 3;
  if (threats.any(them, kFourThree)) return 2;
  return threats.any(them, kDouble) ? 1 : 0;
}

// Move scores by distance from a recent stone: [context][0: the last move, 1: the one before]
// [|dy|][|dx|]. Further than kNearSpan - 1 they are zero.
constexpr int kNearSpan = 5;
using NearWeights =
    std::array<std::array<std::array<std::array<std::int16_t, kNearSpan>, kNearSpan>, 2>,
               kMoveContexts>;

// NearWeights laid out by the difference of two cells.
class NearScores {
 public:
  void prepare(const NearWeights& weights, int stride) {
    if (stride != stride_) scores_ = {};
    stride_ = stride;
    for (int context = 0; context < kMoveContexts; ++context) {
      for (int back = 0; back < 2; ++back) {
        for (int dy = 1 - kNearSpan; dy < kNearSpan; ++dy) {
          for (int dx = 1 - kNearSpan; dx < kNearSpan; ++dx) {
            // On a board under five wide, these would stand for cells of another row.
            if (2 * std::abs(dx) >= stride) continue;
            scores_[context][back][kMaxCells + dy * stride + dx] =
                weights[context][back][std::abs(dy)][std::abs(dx)];
          }
        }
      }
    }
  }

  // Index the result by a cell.
  [[nodiscard]] const std::int16_t* around(const Position& position, int context, int back) const {
    const Cell stone = position.move_to(position.ply() - back);
    return stone == kNoCell ? none_.data() : &scores_[context][back][kMaxCells - stone];
  }

 private:
  using Row = std::array<std::int16_t, std::size_t{2} * kMaxCells>;
  std::array<std::array<Row, 2>, kMoveContexts> scores_{};
  Row none_{};
  int stride_ = 0;
};

}  // namespace pyengine
