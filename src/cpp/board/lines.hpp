// Line bitboards: every row, column and diagonal as a string of bits.
//
// A cell takes two bits: 00 empty, 01 black, 10 white, 11 wall. Ten walls pad each end, so a
// move flips four bits, and any cell's surroundings on a line are one shift away:
//
//   window(cell):  21 cells, lowest bits first    . . . . . . . . . . * . . . . . . . . . .
//   key(window):   the 2 * reach + 1 cells around one of them         [ . . . . c . . . . ]
//
// A blocked point is a wall too. A window shows only walls behind one, as it does at the edge.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "board/types.hpp"

namespace pyengine {

using Window = std::uint64_t;
using Windows = std::array<Window, kDirections>;

constexpr int kWindowCentre = 2 * kMaxReach;
constexpr unsigned kWall = 3;
constexpr Window kEachCell = 0x5555555555555555;  // the lower of its two bits

// The bits of a stone `offset` cells along from a window's centre.
[[nodiscard]] constexpr Window stone_bits(Color color, int offset = 0) {
  return Window{1} << (2 * (kWindowCentre + offset) + color);
}

// The two bits of the cell `offset` cells along from a window's centre.
[[nodiscard]] constexpr unsigned content(Window window, int offset = 0) {
  return static_cast<unsigned>(window >> (2 * (kWindowCentre + offset))) & 3U;
}

// The pattern key of the cell `offset` cells along from a window's centre.
[[nodiscard]] constexpr unsigned line_key(Window window, int reach, int offset = 0) {
  return static_cast<unsigned>(window >> (2 * (kWindowCentre + offset - reach))) &
         ((4U << (4 * reach)) - 1);
}

// Every half of a key that can occur on a board, where walls come only at the far end. `towards`
// is -1 for the cells before the centre and 1 for those after it; both lists are in one order.
[[nodiscard]] inline std::vector<unsigned> side_keys(int reach, int towards) {
  std::vector<unsigned> keys;
  for (unsigned digits = 0; digits < 1U << (2 * reach); ++digits) {
    unsigned key = 0;
    bool walled = false;
    bool possible = true;
    for (int distance = 1; distance <= reach; ++distance) {
      const unsigned held = (digits >> (2 * (distance - 1))) & 3;
      possible = possible && (!walled || held == kWall);
      walled = held == kWall;
      key |= held << (2 * (reach + towards * distance));
    }
    if (possible) keys.push_back(key);
  }
  return keys;
}

// How many cells from a window's centre the first one lies that holds no stone of `color`.
struct RunEnds {
  int behind;
  int ahead;
};
[[nodiscard]] constexpr RunEnds run_ends(Window window, Color color) {
  const Window others = ~((window >> color) & ~(window >> !color)) & kEachCell;
  return {.behind = std::countl_zero(others << (64 - 2 * kWindowCentre)) / 2 + 1,
          .ahead = std::countr_zero(others >> (2 * kWindowCentre + 2)) / 2 + 1};
}

class Lines {
 public:
  Lines() = default;
  explicit Lines(const Variant& variant) : variant_(variant) {
    bytes_.fill(0xFF);
    variant.for_each_cell([&](Cell cell) {
      flip(cell, kBlack);
      flip(cell, kWhite);
    });
  }

  [[nodiscard]] const Variant& variant() const { return variant_; }

  // Places a stone, or takes the same stone away again. Returns the cell's new windows.
  PYENGINE_INLINE Windows flip(Cell cell, Color color) {
    const int x = variant_.x(cell);
    const int y = variant_.y(cell);
    const Window stone = stone_bits(color);
    Windows windows{};
#pragma GCC unroll 4
    for (int direction = 0; direction < kDirections; ++direction) {
      const unsigned shift = shift_of(direction, x, y);
      const std::size_t at = byte_of(direction, x, y);
      const std::uint64_t word = word_at(at) ^ (stone << shift);
      std::memcpy(&bytes_[at], &word, sizeof word);
      windows[direction] = word >> shift;
    }
    if (blocked_ != 0) [[unlikely]] {
      for (Window& window : windows) window = walled_off(window);
    }
    return windows;
  }

  // Makes a wall of an empty cell.
  void block(Cell cell) {
    flip(cell, kBlack);
    flip(cell, kWhite);
    ++blocked_;
  }
  [[nodiscard]] int blocked_cells() const { return blocked_; }

  [[nodiscard]] PYENGINE_INLINE Window window(Cell cell, int direction) const {
    if (blocked_ != 0) [[unlikely]] {
      return walled_off(stored(cell, direction));
    }
    return stored(cell, direction);
  }

  [[nodiscard]] PYENGINE_INLINE Windows windows(Cell cell) const {
    return {window(cell, 0), window(cell, 1), window(cell, 2), window(cell, 3)};
  }

  // The cell's two bits.
  [[nodiscard]] unsigned at(Cell cell) const { return content(stored(cell, 0)); }
  [[nodiscard]] bool is_empty(Cell cell) const { return at(cell) == 0; }
  [[nodiscard]] bool is_blocked(Cell cell) const { return at(cell) == kWall; }
  [[nodiscard]] bool holds(Cell cell, Color color) const { return at(cell) == 1U + color; }
  // One colour's stones by Variant::index(), in reading order.
  [[nodiscard]] std::vector<int> stones(Color color) const {
    std::vector<int> found;
    variant_.for_each_cell([&](Cell cell) {
      if (holds(cell, color)) found.push_back(variant_.index(cell));
    });
    return found;
  }

 private:
  [[nodiscard]] PYENGINE_INLINE Window stored(Cell cell, int direction) const {
    const int x = variant_.x(cell);
    const int y = variant_.y(cell);
    return word_at(byte_of(direction, x, y)) >> shift_of(direction, x, y);
  }
  [[nodiscard]] static constexpr Window walled_off(Window window) {
    const Window walls = window & (window >> 1) & kEachCell;
    const Window behind = walls & (stone_bits(kBlack) - 1);
    const Window ahead = walls ^ behind;
    return window | ahead | -ahead | ((Window{1} << std::bit_width(behind)) - 1);
  }

  [[nodiscard]] static constexpr int along(int direction, int x, int y) {
    return direction == 0 ? x : y;
  }
  [[nodiscard]] static constexpr int line(int direction, int x, int y) {
    if (direction == 0) return y;
    if (direction == 1) return kMaxSide + x;
    return direction == 2 ? 3 * kMaxSide + x - y : 4 * kMaxSide + x + y;
  }

  // A window starts within the first byte of the eight that are read for it.
  [[nodiscard]] static constexpr std::size_t byte_of(int direction, int x, int y) {
    return static_cast<unsigned>(kLineBytes * line(direction, x, y) +
                                 (along(direction, x, y) >> 2));
  }
  [[nodiscard]] static constexpr unsigned shift_of(int direction, int x, int y) {
    return static_cast<unsigned>(2 * (along(direction, x, y) & 3));
  }
  [[nodiscard]] PYENGINE_INLINE std::uint64_t word_at(std::size_t at) const {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes_[at], sizeof word);
    return word;
  }

  static constexpr int kLineBytes = 16;

  Variant variant_;
  int blocked_ = 0;
  alignas(kLineBytes) std::array<std::uint8_t, std::size_t{6} * kMaxSide * kLineBytes> bytes_{};
};

}  // namespace pyengine
