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

// The same two, to look up.
struct NeighbourPlace {
  std::int8_t direction;
  std::int8_t offset;
};
constexpr auto kPlaces = [] {
  std::array<NeighbourPlace, kNeighbours> places{};
  for (int i = 0; i < kNeighbours; ++i) {
    places[i] = {static_cast<std::int8_t>(direction_of(i)), static_cast<std::int8_t>(offset_of(i))};
  }
  return places;
}();

// A bit for each neighbour.
using Neighbours = std::uint64_t;

// Calls visit(neighbour, direction) for each of the `chosen`.
template <int kReach, typename Visit>
PYENGINE_INLINE void for_each_neighbour(Neighbours chosen, Visit&& visit) {
  for (; chosen != 0; chosen &= chosen - 1) {
    const int neighbour = std::countr_zero(chosen);
    visit(neighbour, kReach == kShapeReach ? (neighbour >> 2) & 3 : kPlaces[neighbour].direction);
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
    return line_key(windows[kPlaces[neighbour].direction], kReach, kPlaces[neighbour].offset);
  }

  // The empty neighbours five cells away, for a game that reaches so far. If `kCrowded`, only those
  // with two stones in between: for any other, this stone neither makes nor spoils a threat.
  template <bool kCrowded>
  [[nodiscard]] PYENGINE_INLINE Neighbours far() const {
    Neighbours found = 0;
#pragma GCC unroll 8
    for (int neighbour = Shapes::kCount; neighbour < kNeighbours; ++neighbour) {
      const Window window = windows[direction_of(neighbour)];
      const int offset = offset_of(neighbour);
      const auto between = static_cast<std::uint8_t>(
          window >> (2 * (kWindowCentre + (offset < 0 ? -kShapeReach : 1))));
      const bool matters = !kCrowded || (between & (between - 1)) != 0;
      found |= Neighbours{matters && content(window, offset) == 0} << neighbour;
    }
    return found;
  }
};

}  // namespace pyengine
