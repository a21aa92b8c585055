// What a search is set up with. Constant, and shared by its threads.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>

#include "board/region.hpp"
#include "eval/network.hpp"
#include "eval/pattern_eval.hpp"
#include "search/tunables.hpp"

namespace pyengine {

enum class Evaluation : std::uint8_t { kAuto, kNetwork, kPatterns };

struct Settings {
  static constexpr int kEvenStyle = 256;

  int crop_margin = 2;
  bool selective = true;
  int defence = kEvenStyle;  // the weight of the opponent's chances
  Evaluation evaluation = Evaluation::kAuto;
  Tunables tunables;
  std::shared_ptr<const PatternWeights> patterns;
  std::array<std::shared_ptr<const NetworkWeights>, kRules> networks;  // by Rule

  [[nodiscard]] Crop crop() const { return {.margin = crop_margin, .rays = tunables.crop_rays}; }

  [[nodiscard]] const NetworkWeights* network(const Variant& variant) const {
    return networks[static_cast<int>(variant.rule())].get();
  }
  [[nodiscard]] bool uses_network(const Variant& variant) const {
    return network(variant) != nullptr && evaluation != Evaluation::kPatterns &&
           NetworkEval::covers(variant);
  }

  // Throws std::invalid_argument if the evaluation that is asked for cannot play this game.
  void require_evaluation(const Variant& variant) const {
    if (evaluation == Evaluation::kNetwork && !uses_network(variant)) {
      throw std::invalid_argument(
          "the network plays only five in a row, on boards from 5x5: use evaluation='auto'");
    }
  }
};

}  // namespace pyengine
