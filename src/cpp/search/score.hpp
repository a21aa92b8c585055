// Scores and depths.
#pragma once

#include <bit>
#include <cstdint>

namespace pyengine {

constexpr int kMate = 30000;  // a win n plies from the root is kMate - n
constexpr int kMateBound = kMate - 1000;
constexpr int kInfinite = kMate + 1;
constexpr int kNoValue = -kInfinite - 1;
constexpr int kMateAtAGlance = 5;  // plies: the threats alone show any mate that is faster
constexpr int kShortMate = 7;      // up to here, the look for a faster mate prunes less

constexpr int kPly = 16;  // one ply: depths are in sixteenths, for finer reductions
constexpr int kMaxDepth = 120;

[[nodiscard]] constexpr bool is_win(int score) { return score >= kMateBound; }
[[nodiscard]] constexpr bool is_loss(int score) { return score <= -kMateBound; }
[[nodiscard]] constexpr bool is_mate(int score) { return is_win(score) || is_loss(score); }

// The score of a node, `ply` from the root, that wins in `plies` more, or loses if `plies` is
// negative.
[[nodiscard]] constexpr int mate_score(int ply, int plies) {
  return plies > 0 ? kMate - ply - plies : ply - plies - kMate;
}

// 64 * log2(value), interpolated linearly between powers of two. It uses no floating point, so that
// every CPU searches the same tree.
[[nodiscard]] constexpr int log2_64(std::uint32_t value) {
  const int zeros = std::countl_zero(value | 1);
  return 64 * (31 - zeros) + static_cast<int>(((value << zeros) >> 25) & 63);
}

}  // namespace pyengine
