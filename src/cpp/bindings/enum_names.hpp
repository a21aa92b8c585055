// Enums cross a binding as their names, so that neither side depends on the other's order. Python's
// and JavaScript's read these same lists. A null name stands for no value.
#pragma once

#include <array>

#include "board/board.hpp"
#include "board/threats.hpp"
#include "eval/weights_file.hpp"

namespace pyengine::bindings {

template <typename Enum>
struct Name {
  Enum value;
  const char* text;
};

inline constexpr auto kRuleNames = std::to_array<Name<Rule>>({
    {Rule::kFreestyle, "freestyle"},
    {Rule::kStandard, "standard"},
    {Rule::kRenju, "renju"},
    {Rule::kCaro, "caro"},
    {Rule::kCaro6, "caro6"},
});

inline constexpr auto kStateNames = std::to_array<Name<State>>({
    {State::kPlaying, nullptr},
    {State::kBlackWon, "black won"},
    {State::kWhiteWon, "white won"},
    {State::kFull, "full board"},
    {State::kNoLegalMove, "no legal move"},
});

inline constexpr auto kRefusalNames = std::to_array<Name<Refusal>>({
    {Refusal::kNone, nullptr},
    {Refusal::kOffBoard, "off board"},
    {Refusal::kOccupied, "occupied"},
    {Refusal::kBlocked, "blocked"},
    {Refusal::kGameOver, "game over"},
    {Refusal::kOverline, "overline"},
    {Refusal::kDoubleFour, "double four"},
    {Refusal::kDoubleThree, "double three"},
});

inline constexpr auto kThreatNames = std::to_array<Name<Threat>>({
    {kDouble, "double"},
    {kFour, "four"},
    {kFourThree, "four-three"},
    {kUnstoppable, "unstoppable"},
    {kWin, "win"},
});

inline constexpr auto kWeightsKindNames = std::to_array<Name<WeightsKind>>({
    {WeightsKind::kPatterns, "patterns"},
    {WeightsKind::kNetwork, "network"},
});

}  // namespace pyengine::bindings
