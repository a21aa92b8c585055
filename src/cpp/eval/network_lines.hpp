// What the network's weights and their trainer need to know of each Shape.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "board/shapes.hpp"

namespace pyengine {

struct NetworkLines {
  [[nodiscard]] static const NetworkLines& shared();
  NetworkLines();

  std::vector<Shape> swapped;  // the shape with the colours exchanged
  // The cells from end to end, without the centre: 0 empty, 1 black, 2 white, 3 wall.
  std::vector<std::array<std::uint8_t, 2 * kShapeReach>> cells;
};

}  // namespace pyengine
