// The network's inputs: every way that the eight cells around an empty one on a line can look.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "board/lines.hpp"

namespace pyengine {

constexpr int kNetworkReach = 4;
// 121 sides in unordered pairs, since a line read backwards is the same line; and row 0, which
// stands for a stone or a wall.
constexpr int kNetworkRows = 121 * 122 / 2 + 1;

struct NetworkLines {
  // Row numbers are kept times 8: that fits 16 bits, and x86 scales an index by up to 8 for free.
  static constexpr int kScale = 8;

  [[nodiscard]] static const NetworkLines& shared();
  NetworkLines();

  std::vector<std::uint16_t> scaled_row_of_key;  // indexed by line_key()
  std::vector<std::uint16_t> swapped;            // the row with the colours exchanged
  // Each row's cells from end to end, without the centre: 0 empty, 1 black, 2 white, 3 wall.
  std::vector<std::array<std::uint8_t, 2 * kNetworkReach>> cells;
};

}  // namespace pyengine
