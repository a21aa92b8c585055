// A move's neighbours: the cells along its four lines whose patterns it changes.
//
// Neighbours 0 to 31 are those within four cells, in the order of Shapes. Neighbours 32 to 39 are
// five cells away, and matter only in the games that reach so far.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "board/lines.hpp"
#include "board/shapes.hpp"

namespace pyengine {

constexpr int kNeighbours = 2 * kMaxReach * kDirections;

[[nodiscard]] constexpr int direction_of(int neighbour) {
  return (neighbour < Shapes::kCount ? neighbour >> 2 : neighbour) & 3;
}

// How many cells along its line the neighbour is.
[[nodiscard]] constexpr int offset_of(int neighbour) {
  if (neighbour >= Shapes::kCount) return (neighbour & 4) == 0 ? -kMaxReach : kMaxReach;
  return (neighbour & 3) + (neighbour < Shapes::kCount / 2 ? -kShapeReach : 1);
}

// Calls visit(neighbour, direction): for the `chosen` bits where Shapes cover the reach, and for
// every neighbour otherwise.
template <int kReach, typename Visit>
PYENGINE_INLINE void for_each_neighbour(std::uint32_t chosen, Visit&& visit) {
  if constexpr (kReach == kShapeReach) {
    for (; chosen != 0; chosen &= chosen - 1) {
      const int neighbour = std::countr_zero(chosen);
      visit(neighbour, (neighbour >> 2) & 3);
    }
  } else {
#pragma GCC unroll 40
    for (int neighbour = 0; neighbour < kNeighbours; ++neighbour) {
      visit(neighbour, direction_of(neighbour));
    }
  }
}

// What to add to a Cell to reach each of its neighbours.
using NeighbourSteps = std::array<int, kNeighbours>;

// `apart` is the distance between the directions' arrays, if each has its own.
[[nodiscard]] inline NeighbourSteps neighbour_steps(const Variant& variant, int apart = 0) {
  NeighbourSteps steps{};
  for (int neighbour = 0; neighbour < kNeighbours; ++neighbour) {
    const int direction = direction_of(neighbour);
    steps[neighbour] = offset_of(neighbour) * variant.step(direction) + direction * apart;
  }
  return steps;
}

// The lines through a move, with its stone on them.
struct Surroundings {
  Shapes shapes;
  Windows windows{};

  // A neighbour's PatternTable::index().
  template <int kReach>
  [[nodiscard]] PYENGINE_INLINE unsigned index(int neighbour) const {
    if constexpr (kReach == kShapeReach) return shapes[neighbour];
    return line_key(windows[direction_of(neighbour)], kReach, offset_of(neighbour));
  }
};

}  // namespace pyengine
