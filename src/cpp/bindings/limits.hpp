// A Limit as it crosses from Python.
#pragma once

#include <cstdint>
#include <tuple>

#include "search/limits.hpp"

namespace pyengine::bindings {

using LimitTuple = std::tuple<int, std::uint64_t, double, double, double>;

inline Limits to_limits(const LimitTuple& limit) {
  const auto [depth, nodes, time, clock, increment] = limit;
  return {.depth = depth, .nodes = nodes, .time = time, .clock = clock, .increment = increment};
}

}  // namespace pyengine::bindings
