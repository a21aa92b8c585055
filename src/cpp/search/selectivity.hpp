// The margins of the search's pruning, and its reductions: one small function each.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "search/hash_table.hpp"
#include "search/ordering.hpp"
#include "search/shortlist.hpp"
#include "search/tunables.hpp"

namespace pyengine {

// What is known of a node before its moves are searched.
struct Node {
  int alpha = 0;
  int beta = 0;
  int depth = 0;
  int eval = 0;             // the static evaluation, with correction history added
  bool cut_node = false;    // a beta cutoff is expected
  bool improving = false;   // the static evaluation is higher than it was two plies ago
  bool threatened = false;  // the opponent can make an open four, two fours or a four-three
  int extension = 0;        // depth added to its moves, or taken from them
  HashEntry hash;           // from the transposition table
  const Shortlist* tried = nullptr;  // the moves to skip, once the whole shortlist has lost
};

// Scales a margin by the swing: the network's estimate of how far a search may move its value. So
// a sharp position gets a wider margin than a quiet one. With `weight` 64, twice the usual swing
// doubles the margin; with 0, the swing is ignored.
[[nodiscard]] inline int by_swing(int margin, int grade, int weight) {
  constexpr int kUsual = Estimate::kSwings[Estimate::kUsualSwing];
  return margin + margin * (Estimate::kSwings[grade] - kUsual) / kUsual * weight / 64;
}

// Reverse futility pruning: a node whose evaluation is this far above beta fails high unsearched.
// An evaluation that needed a large correction is trusted less.
[[nodiscard]] inline int futility_margin(const Tunables& t, const Node& node, int depth) {
  const int corrected = std::abs(node.eval - node.hash.eval.value);
  const int margin =
      t.futility_base + t.futility_slope * depth / kPly + t.futility_corrected * corrected / 64 -
      (node.improving ? t.futility_improving : 0) + (node.threatened ? t.futility_threat : 0) +
      (node.cut_node ? t.futility_cut : 0);
  return std::max(0, by_swing(margin, node.hash.eval.fall, t.futility_swing));
}

// The same for a lower bound in the transposition table that is too shallow for a cutoff. A search
// already stands behind it, so it needs a margin mostly for the depth that is missing.
[[nodiscard]] inline bool table_is_futile(const Tunables& t, const Node& node) {
  if (!node.hash.at_least(node.beta) || is_mate(node.hash.score)) return false;
  const int missing = node.depth - node.hash.depth * t.futility_known / 16;
  return node.hash.score - futility_margin(t, node, missing) >= node.beta;
}

// ProbCut: a shallow search that beats beta by this much stands in for the deep one.
[[nodiscard]] inline int probcut_margin(const Tunables& t, const Node& node) {
  return by_swing(t.probcut_margin, node.hash.eval.fall, t.futility_swing);
}

// Once a long mate is known, the rest of the tree only looks for a faster one. This prunes the
// defender's nodes whose evaluation is too good for that to be likely. A mate within kShortMate
// plies is exempt.
[[nodiscard]] inline bool escapes_mate(const Tunables& t, const Node& node, int ply) {
  constexpr int kDesperate = -600;
  return is_loss(node.beta) && node.beta > mate_score(ply, -kShortMate) &&
         node.eval - futility_margin(t, node, node.depth) >= kDesperate;
}

// Razoring: a node this far below alpha is searched as a leaf, since only a win by fours can help.
// The margin grows with the square of the depth.
[[nodiscard]] inline int razor_margin(const Tunables& t, const Node& node) {
  const int margin = t.razor_base + t.razor_slope * node.depth * node.depth / (kPly * kPly);
  return by_swing(std::min(margin, 2 * kMaxEval), node.hash.eval.rise, t.razor_swing);
}

// Late move pruning: how many moves a node searches, once one of them does not lose.
[[nodiscard]] inline int move_limit(const Tunables& t, const Node& node, bool pv_node) {
  const int sixteenths =
      t.count_base + (pv_node ? t.count_main : 0) + t.count_slope * node.depth / kPly;
  const int moves = sixteenths * (node.improving ? 16 : t.count_worsening) / 256;
  const bool behind = node.alpha - node.eval > t.count_behind && !is_mate(node.alpha);
  return behind ? (moves + 1) / 2 : moves;
}

// Policy pruning: nor does it search a move that is more surprising than this. See MoveQueue.
[[nodiscard]] inline int surprise_limit(const Tunables& t, int depth) {
  return t.prune_base + t.prune_slope * depth / kPly;
}
[[nodiscard]] inline int root_surprise_limit(const Tunables& t, int depth) {
  return t.root_base + t.root_slope * depth / kPly;
}

// A node's moves go deeper under a threat, and where the swings are large. They go less deep if it
// was expected to have a hash move and has none: an internal iterative reduction. Every move still
// uses some depth.
[[nodiscard]] inline int extension(const Tunables& t, const Node& node, bool pv_node) {
  constexpr int kMost = kPly - 3;
  const int sharpness = node.hash.eval.fall + node.hash.eval.rise - 2 * Estimate::kUsualSwing;
  const bool unknown =
      node.hash.move == kNoCell && (pv_node || node.cut_node) && node.depth >= 3 * kPly;
  return std::min(kMost, (node.threatened ? t.extend_threat : 0) + sharpness * t.extend_sharp / 4 -
                             (unknown ? t.reduce_unknown : 0));
}

// Late move reduction (LMR), in sixteenths of a ply. `number` is the move's place in the order,
// counted from 1. `surprise` is how unlikely it is: see MoveQueue. `delaying` marks a four played
// under a threat, which, like a spite check, mostly just pushes the loss over the horizon.
[[nodiscard]] inline int reduction(const Tunables& t, const Node& node, bool pv_node, int number,
                                   int surprise, bool delaying) {
  const int log_depth = std::max(0, log2_64(static_cast<unsigned>(node.depth)) - log2_64(kPly));
  const int late = t.reduce_late * log_depth * log2_64(static_cast<unsigned>(number)) >> 16;
  return t.reduce_base + late + t.reduce_surprise * surprise / kScorePerBit +
         (node.cut_node ? t.reduce_cut : 0) - (pv_node ? t.reduce_main : 0) +
         (node.improving ? 0 : t.reduce_worsening) + (delaying ? t.reduce_delay : 0);
}

// Added to that below the root: more the further the node is from alpha, and less for a move with
// a good history.
[[nodiscard]] inline int inner_reduction(const Tunables& t, const Node& node, int history) {
  return std::clamp(node.alpha - node.eval, -256, 512) * t.reduce_behind / 512 -
         (history * t.reduce_history >> History::kLimitBits);
}

// Where the policy has no favourite, even the first move of a null-window node gets less depth.
[[nodiscard]] inline int first_reduction(const Tunables& t, const Node& node, int surprise) {
  constexpr int kMost = kPly + kPly / 4;
  if (node.depth <= kPly + kPly / 2) return 0;
  return std::min(surprise * t.reduce_first / kScorePerBit, kMost);
}

// After so much pruning, a score outside a null window is less sure than it looks, most of all a
// shallow one. So it is moved towards the window.
[[nodiscard]] inline int trimmed(const Tunables& t, const Node& node, int score) {
  const bool high = score >= node.beta;
  const int bound = high ? node.beta : node.alpha;
  if (is_mate(score) || is_mate(bound)) return score;
  const int trim = high ? t.fail_high_trim : t.fail_low_trim;
  return score - (score - bound) * trim / (16 + node.depth / 2);
}

[[nodiscard]] inline int history_bonus(const Tunables& t, int depth) {
  return std::min(t.history_rate * depth / 4, 1024);
}

}  // namespace pyengine
