#include "eval/network_lines.hpp"

namespace pyengine {

const NetworkLines& NetworkLines::shared() {
  // Never freed: a search thread may still be reading it while the process exits.
  static const auto* const lines = new NetworkLines();
  return *lines;
}

NetworkLines::NetworkLines() : swapped(kShapes), cells(kShapes) {
  const std::vector<unsigned> after = side_keys(kShapeReach, 1);
  for (const unsigned low : side_keys(kShapeReach, -1)) {
    for (const unsigned high : after) {
      const unsigned key = low | high;
      const Shape shape = shape_of_key(key);
      swapped[shape] = shape_of_key(((key & 0x15555U) << 1) | ((key >> 1) & 0x15555U));
      for (int i = 0; i < 2 * kShapeReach; ++i) {
        cells[shape][i] = (key >> (2 * (i < kShapeReach ? i : i + 1))) & 3;
      }
    }
  }
}

}  // namespace pyengine
