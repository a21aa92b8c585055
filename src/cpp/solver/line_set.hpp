// The lines that one side can still complete, each as the set of its empty cells.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "board/cells.hpp"
#include "board/types.hpp"

namespace pyengine {

class LineSet {
 public:
  using Mask = std::uint64_t;  // a bit for each cell
  static constexpr int kCapacity = 128;
  template <typename T>
  using ByCell = std::array<T, 64>;

  [[nodiscard]] const Mask* begin() const { return lines_.data(); }
  [[nodiscard]] const Mask* end() const { return lines_.data() + size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // There must be room, even if `wanted` is false.
  void add(Mask line, bool wanted = true) {
    lines_[size_] = line;
    size_ += wanted ? 1 : 0;
  }

  [[nodiscard]] Mask cells() const {
    Mask all = 0;
    for (const Mask line : *this) all |= line;
    return all;
  }

  // What is left once the other side holds these cells.
  [[nodiscard]] LineSet blocked(Mask cells) const {
    LineSet rest;
    for (const Mask line : *this) rest.add(line, (line & cells) == 0);
    return rest;
  }

  // What is left once the side holds this cell. A line that now contains another is dropped, since
  // whatever blocks the shorter one blocks both.
  [[nodiscard]] LineSet taken(Mask cell) const {
    LineSet shorter;
    for (const Mask line : *this) shorter.add(line & ~cell, (line & cell) != 0);
    LineSet rest;
    for (const Mask line : *this) {
      const auto lies_within = [line](Mask other) { return (other & ~line) == 0; };
      rest.add(line & ~cell, (line & cell) != 0 || std::ranges::none_of(shorter, lies_within));
    }
    return rest;
  }

 private:
  std::array<Mask, kCapacity> lines_;  // left uninitialised: a search makes millions
  int size_ = 0;
};

// A line's weight, by its number of empty cells.
using LineWeights = std::array<int, kMaxConnect + 1>;

// Adds each line's weight to its cells.
inline void weigh_cells(std::span<const LineSet::Mask> lines, const LineWeights& by_size,
                        LineSet::ByCell<int>& weights) {
  for (const LineSet::Mask line : lines) {
    for_each_bit(line, 0, [&](int i) { weights[i] += by_size[std::popcount(line)]; });
  }
}

// For each cell, those that lie on all of its lines. Such a cell is at least as good a move.
[[nodiscard]] inline LineSet::ByCell<LineSet::Mask> companions_in(
    std::span<const LineSet::Mask> lines) {
  LineSet::ByCell<LineSet::Mask> companions;
  companions.fill(~LineSet::Mask{0});
  for (const LineSet::Mask line : lines) {
    for_each_bit(line, 0, [&](int i) { companions[i] &= line; });
  }
  return companions;
}

// Erdos and Selfridge: if a side's lines, each weighing 2^-(stones missing), weigh less than a half
// (less than 1 if it moves second), always taking the heaviest cell blocks them all.
[[nodiscard]] inline bool are_too_light(std::span<const LineSet::Mask> lines, bool moves_first) {
  int total = 0;
  for (const LineSet::Mask line : lines) total += 1 << (kMaxConnect - std::popcount(line));
  return (moves_first ? 2 : 1) * total < 1 << kMaxConnect;
}

}  // namespace pyengine
