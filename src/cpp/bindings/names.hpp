// Enums cross the bindings as their names, so that neither side depends on the other's order.
// To add one, list its names and give it a type_caster, as below. A null name is None.
#pragma once

#include <pybind11/pybind11.h>

#include <array>
#include <stdexcept>

#include "board/board.hpp"
#include "board/threats.hpp"
#include "eval/weights_file.hpp"

namespace pyengine::bindings {

template <typename Enum>
struct Name {
  Enum value;
  const char* text;
};

// `kNames` is an array of Name<Enum>.
template <typename Enum, const auto& kNames>
struct NameCaster {
  PYBIND11_TYPE_CASTER(Enum, pybind11::detail::const_name("str"));

  bool load(pybind11::handle source, bool /*convert*/) {
    if (PyUnicode_Check(source.ptr()) == 0) return false;
    for (const auto& [each, text] : kNames) {
      if (text == nullptr || PyUnicode_CompareWithASCIIString(source.ptr(), text) != 0) continue;
      value = each;
      return true;
    }
    return false;
  }

  static pybind11::handle cast(Enum source, pybind11::return_value_policy /*policy*/,
                               pybind11::handle /*parent*/) {
    for (const auto& [each, text] : kNames) {
      if (each != source) continue;
      return text == nullptr ? pybind11::none().release() : PyUnicode_FromString(text);
    }
    throw std::logic_error("the bindings have no name for a value of an enum");
  }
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

// Outside any namespace. `Enum` is in pyengine, and `names` in pyengine::bindings.
#define PYENGINE_CAST_BY_NAME(Enum, names)             \
  template <>                                          \
  struct pybind11::detail::type_caster<pyengine::Enum> \
      : pyengine::bindings::NameCaster<pyengine::Enum, pyengine::bindings::names> {}

PYENGINE_CAST_BY_NAME(Rule, kRuleNames);
PYENGINE_CAST_BY_NAME(State, kStateNames);
PYENGINE_CAST_BY_NAME(Refusal, kRefusalNames);
PYENGINE_CAST_BY_NAME(Threat, kThreatNames);
PYENGINE_CAST_BY_NAME(WeightsKind, kWeightsKindNames);
