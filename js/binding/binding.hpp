// What the two halves of the JavaScript binding share. src/core.ts declares their JavaScript side.
// Points come in as indices, which have been checked, and go out as names.
#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>

#include "bindings/engine/enum_names.hpp"
#include "board/reasons.hpp"

namespace pyengine::js {

using emscripten::val;

// The board that a `Position` of core.ts describes. Throws std::invalid_argument.
[[nodiscard]] Board read_board(const val& position);

template <typename Items, typename Convert>
[[nodiscard]] val array_of(const Items& items, Convert&& convert) {
  val array = val::array();
  for (const auto& item : items) array.call<void>("push", convert(item));
  return array;
}

template <typename Cells>
[[nodiscard]] val points(const Variant& variant, const Cells& cells) {
  return array_of(cells, [&](Cell cell) { return point_name(variant, cell); });
}

// The name that a table of bindings::Name gives to an enum's value, or null.
template <typename Names, typename Enum>
[[nodiscard]] val name_of(const Names& names, Enum value) {
  const char* const text = std::ranges::find(names, value, &Names::value_type::value)->text;
  return text == nullptr ? val::null() : val(text);
}

[[nodiscard]] inline val color_word(Color color) {
  return val(color == kBlack ? "black" : "white");
}

// `call` is a method that returns an Error in place of throwing. An exception that left
// WebAssembly would lose its message, and leak the stack.
template <auto kMethod>
struct Guarded;

template <typename Self, typename... Arguments, val (Self::*kMethod)(Arguments...)>
struct Guarded<kMethod> {
  static val call(Self& self, Arguments... arguments) {
    try {
      return (self.*kMethod)(arguments...);
    } catch (const std::bad_alloc&) {
      return val::global("RangeError").new_(val("out of memory: try a smaller hashMb"));
    } catch (const std::invalid_argument& error) {
      return val::global("RangeError").new_(val(error.what()));
    } catch (const std::exception& error) {
      return val::global("Error").new_(val(error.what()));
    }
  }
};

}  // namespace pyengine::js
