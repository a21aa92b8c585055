// Passes enums to and from Python by their names. To add one, list its names in enum_names.hpp and
// give it a type_caster, as below. A null name is None.
#pragma once

#include <pybind11/pybind11.h>

#include <stdexcept>

#include "bindings/enum_names.hpp"

namespace pyengine::bindings {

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
