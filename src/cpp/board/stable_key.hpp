// A position's number for dictionaries and databases. Users store it, so it must never change; the
// search's hash key, which may, is another thing.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/board.hpp"

namespace pyengine {

// Covers the game, the stones, the blocked points and the side to move. It has 63 bits, to fit a
// database's signed integer. If `symmetric`, a position shares it with its turns and reflections.
[[nodiscard]] inline std::uint64_t stable_key(const Board& board, bool symmetric) {
  const Variant& variant = board.variant();
  std::uint64_t game = 0;
  for (const int field : {variant.width(), variant.height(), variant.connect(),
                          static_cast<int>(variant.rule()), int{board.turn()}}) {
    game = mix(game + static_cast<std::uint64_t>(field));
  }
  const int images = symmetric ? Variant::kSymmetries : 1;
  std::array<std::uint64_t, Variant::kSymmetries> sums{};
  variant.for_each_cell([&](Cell cell) {
    const unsigned held = board.lines().at(cell);
    for (int image = 0; held != 0 && image < images; ++image) {
      const auto index = static_cast<std::uint64_t>(variant.index(variant.image(cell, image)));
      sums[image] += mix(4 * index + held);
    }
  });
  return mix(game ^ *std::min_element(sums.begin(), sums.begin() + images)) >> 1;
}

}  // namespace pyengine
