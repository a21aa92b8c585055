// The static evaluation and the policy, from the network or the pattern tables as the settings say.
// A playing style (Settings::defence) then adds to, or takes from, the weight of the opponent's
// chances.
#pragma once

#include <algorithm>
#include <cstdint>

#include "search/settings.hpp"

namespace pyengine {

class Evaluator {
 public:
  void reset(const Position& position, const Settings& settings) {
    uses_network_ = settings.uses_network(position.variant());
    caution_ = settings.defence - Settings::kEvenStyle;
    root_side_ = position.turn();
    if (uses_network_) network_.reset(position, *settings.network(position.variant()));
    if (!uses_network_ || caution_ != 0) patterns_.reset(position, *settings.patterns);
  }

  // For the side to move.
  [[nodiscard]] int value(const Position& position) { return estimate(position).value; }
  [[nodiscard]] Estimate estimate(const Position& position) {
    Estimate found =
        uses_network_ ? network_.estimate(position) : Estimate{.value = patterns_.value(position)};
    if (caution_ == 0) return found;
    const int worry = caution_ * patterns_.chances(position, !root_side_) / kCautionUnit;
    found.value = std::clamp(found.value + (position.turn() == root_side_ ? -worry : worry),
                             -kMaxEval, kMaxEval);
    return found;
  }

  // See NetworkEval::draw().
  [[nodiscard]] std::optional<int> draw(const Position& position) {
    return uses_network_ ? network_.draw(position) : std::nullopt;
  }

  void score_moves(const Position& position, const MoveList& moves, std::int32_t* scores) {
    if (uses_network_) {
      network_.score_moves(position, moves, scores);
    } else {
      patterns_.score_moves(position, moves, scores);
    }
  }

  // With a style, as with contempt in chess, scores depend on which side is at the root. The search
  // XORs this into its keys, so that the two sides' entries in the transposition table stay apart.
  [[nodiscard]] Key salt() const { return caution_ == 0 ? 0 : mix(root_side_); }

 private:
  // Chosen so that even the most defensive style still plays far better than a beginner.
  static constexpr int kCautionUnit = 4 * Settings::kEvenStyle;

  NetworkEval network_;
  PatternEval patterns_;
  int caution_ = 0;
  Color root_side_ = kBlack;
  bool uses_network_ = false;
};

}  // namespace pyengine
