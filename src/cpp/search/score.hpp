// Scores and depths.
#pragma once

#include <bit>
#include <cstdint>

namespace pyengine {

constexpr int kMate = 30000;  // a win n plies from the root is kMate - n
constexpr int kMateBound = kMate - 1000;
constexpr int kInfinite = kMate + 1;
constexpr int kNoValue = -kInfinite - 1;
constexpr int kShortMate = 7;  // up to this many plies, the search finds the fastest

constexpr int kPly = 16;  // depths are fractional
constexpr int kMaxDepth = 120;

[[nodiscard]] constexpr bool is_win(int score) { return score >= kMateBound; }
[[nodiscard]] constexpr bool is_loss(int score) { return score <= -kMateBound; }
[[nodiscard]] constexpr bool is_mate(int score) { return is_win(score) || is_loss(score); }

// The score at `ply` of a win in `plies` more, or of a loss if they are negative.
[[nodiscard]] constexpr int mate_score(int ply, int plies) {
  return plies > 0 ? kMate - ply - plies : ply - plies - kMate;
}

// 64 * log2(value), straight between powers of two. Integers keep the search repeatable.
[[nodiscard]] constexpr int log2_64(std::uint32_t value) {
  const int zeros = std::countl_zero(value | 1);
  return 64 * (31 - zeros) + static_cast<int>(((value << zeros) >> 25) & 63);
}

}  // namespace pyengine
