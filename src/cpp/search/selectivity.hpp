// The selective search's margins and reductions, one small function each.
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
  int eval = 0;  // the static value, corrected
  bool expects_cut = false;
  bool improving = false;   // the static value is above the mover's previous one
  bool threatened = false;  // by an unstoppable four or a four-three
  HashEntry hash;
  const Shortlist* tried = nullptr;  // once the search has to go beyond it
};

// A margin, widened or narrowed for a position whose value may swing more or less than is usual.
[[nodiscard]] inline int by_swing(int margin, int grade, int weight) {
  constexpr int kUsual = Estimate::kSwings[Estimate::kUsualSwing];
  return margin + margin * (Estimate::kSwings[grade] - kUsual) / kUsual * weight / 64;
}

// Reverse futility: this far above beta, the node is not searched.
[[nodiscard]] inline int futility_margin(const Tunables& t, const Node& node) {
  const int margin = t.futility_base + t.futility_slope * node.depth / kPly -
                     (node.improving ? t.futility_improving : 0) +
                     (node.threatened ? t.futility_threat : 0);
  return std::max(0, by_swing(margin, node.hash.eval.fall, t.futility_swing));
}

// In the hunt for a faster mate than a long one, a defender that stands well is not searched.
[[nodiscard]] inline bool escapes_mate(const Tunables& t, const Node& node, int ply) {
  constexpr int kDesperate = -600;
  return is_loss(node.beta) && node.beta > mate_score(ply, -kShortMate) &&
         node.eval - futility_margin(t, node) >= kDesperate;
}

// Razoring: this far below alpha, only a win by fours can help.
[[nodiscard]] inline int razor_margin(const Tunables& t, const Node& node) {
  const int margin = t.razor_base + t.razor_slope * node.depth * node.depth / (kPly * kPly);
  return by_swing(std::min(margin, 2 * kMaxEval), node.hash.eval.rise, t.razor_swing);
}

// Move-count pruning.
[[nodiscard]] inline int move_limit(const Tunables& t, const Node& node) {
  const int sixteenths = t.count_base + t.count_slope * node.depth / kPly;
  return sixteenths * (node.improving ? 16 : t.count_worsening) / 256;
}

// How much less deep a move is tried first. `number` counts from 1.
[[nodiscard]] inline int reduction(const Tunables& t, const Node& node, bool main_line, int number,
                                   int surprise, bool delaying) {
  const int log_depth = std::max(0, log2_64(static_cast<unsigned>(node.depth)) - log2_64(kPly));
  const int late = t.reduce_late * log_depth * log2_64(static_cast<unsigned>(number)) >> 16;
  return t.reduce_base + late + t.reduce_surprise * surprise / kScorePerBit +
         (node.expects_cut ? t.reduce_cut : 0) - (main_line ? t.reduce_main : 0) +
         (node.improving ? 0 : t.reduce_worsening) + (delaying ? t.reduce_delay : 0);
}

[[nodiscard]] inline int history_bonus(int depth) { return std::min(4 * depth, 1024); }

}  // namespace pyengine
