// What a score says of the game's result. Each chance is from 0 to 1.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "eval/context.hpp"
#include "search/score.hpp"

namespace pyengine {

// A draw counts as half a win.
[[nodiscard]] inline double win_probability(double score) {
  if (std::abs(score) >= kMateBound) return score > 0 ? 1 : 0;
  return 1 / (1 + std::exp(-score / kPointsPerLogit));
}

// `draw` is the Report's, which is empty if the evaluation knows nothing of draws. The chance is
// capped so that neither side's outright win is left with less than none.
[[nodiscard]] inline std::optional<double> draw_probability(double score, std::optional<int> draw) {
  if (std::abs(score) >= kMateBound) return 0;
  if (!draw) return std::nullopt;
  return std::min(2 * win_probability(-std::abs(score)), win_probability(*draw));
}

}  // namespace pyengine
