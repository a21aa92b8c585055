// The margins of the search's pruning, and its reductions: one small function each.
#pragma once

#include <algorithm>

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
[[nodiscard]] inline int futility_margin(const Tunables& t, const Node& node) {
  const int margin = t.futility_base + t.futility_slope * node.depth / kPly -
                     (node.improving ? t.futility_improving : 0) +
                     (node.threatened ? t.futility_threat : 0);
  return std::max(0, by_swing(margin, node.hash.eval.fall, t.futility_swing));
}

// Once a long mate is known, the rest of the tree only looks for a faster one. This prunes the
// defender's nodes whose evaluation is too good for that to be likely. A mate within kShortMate
// plies is exempt, so that it is always the fastest.
[[nodiscard]] inline bool escapes_mate(const Tunables& t, const Node& node, int ply) {
  constexpr int kDesperate = -600;
  return is_loss(node.beta) && node.beta > mate_score(ply, -kShortMate) &&
         node.eval - futility_margin(t, node) >= kDesperate;
}

// Razoring: a node this far below alpha is searched as a leaf, since only a win by fours can help.
// The margin grows with the square of the depth.
[[nodiscard]] inline int razor_margin(const Tunables& t, const Node& node) {
  const int margin = t.razor_base + t.razor_slope * node.depth * node.depth / (kPly * kPly);
  return by_swing(std::min(margin, 2 * kMaxEval), node.hash.eval.rise, t.razor_swing);
}

// Late move pruning: how many moves a node searches, once one of them does not lose.
[[nodiscard]] inline int move_limit(const Tunables& t, const Node& node) {
  const int sixteenths = t.count_base + t.count_slope * node.depth / kPly;
  return sixteenths * (node.improving ? 16 : t.count_worsening) / 256;
}

// Late move reduction (LMR), in sixteenths of a ply. `number` is the move's place in the order,
// from
// 1. `surprise` is how unlikely it is: see MoveQueue. `delaying` marks a four played under a
// threat, which, like a spite check, mostly just pushes the loss over the horizon.
[[nodiscard]] inline int reduction(const Tunables& t, const Node& node, bool pv_node, int number,
                                   int surprise, bool delaying) {
  const int log_depth = std::max(0, log2_64(static_cast<unsigned>(node.depth)) - log2_64(kPly));
  const int late = t.reduce_late * log_depth * log2_64(static_cast<unsigned>(number)) >> 16;
  return t.reduce_base + late + t.reduce_surprise * surprise / kScorePerBit +
         (node.cut_node ? t.reduce_cut : 0) - (pv_node ? t.reduce_main : 0) +
         (node.improving ? 0 : t.reduce_worsening) + (delaying ? t.reduce_delay : 0);
}

[[nodiscard]] inline int history_bonus(int depth) { return std::min(4 * depth, 1024); }

}  // namespace pyengine
