// The vocabulary of the core: colours, cells, rules and the shape of a game.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/inline.hpp"
#include "base/mix.hpp"

namespace pyengine {

enum Color : std::uint8_t { kBlack, kWhite };

[[nodiscard]] constexpr Color operator!(Color color) { return color == kBlack ? kWhite : kBlack; }

enum class Rule : std::uint8_t { kFreestyle, kStandard, kRenju, kCaro, kCaro6 };
constexpr int kRules = 5;

// A point of the padded board: y * stride + x. See Variant.
using Cell = int;
constexpr Cell kNoCell = -1;

constexpr int kMinSide = 3;
constexpr int kMaxSide = 32;
constexpr int kMinConnect = 3;
constexpr int kMaxConnect = 6;
constexpr int kDirections = 4;  // row, column, diagonal, antidiagonal
constexpr int kMaxReach = 5;    // how far along a line a stone can matter
constexpr int kCellWords = 19;  // 64-cell words that cover the largest padded board
constexpr int kMaxCells = 64 * kCellWords;
constexpr int kCellBits = 11;  // enough for any Cell
constexpr int kCellMask = (1 << kCellBits) - 1;
constexpr int kGuardCells = 192;  // slack before and after a per-cell array, for writes to walls
constexpr int kMaxPly = 250;      // moves that can be made on one Position

static_assert(kMaxCells >= kMaxSide * (kMaxSide + kMaxReach));
static_assert(kMaxCells <= 1 << kCellBits);
static_assert(kGuardCells >= kMaxReach * (kMaxSide + kMaxReach + 1));

// Which game is played, and how its cells are numbered.
//
// Rows are `reach()` wall cells apart, so walking that far from a real cell, in any
// direction, never lands on the wrong row:
//
//    0  1  2 | #  #  #  #       a 3x3 board with reach 4 has stride 7
//    7  8  9 | #  #  #  #
//   14 15 16 | #  #  #  #
class Variant {
 public:
  Variant() = default;
  // Throws std::invalid_argument, naming the range, for a game that the core cannot play.
  Variant(int width, int height, int connect, Rule rule);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int connect() const { return connect_; }
  [[nodiscard]] Rule rule() const { return rule_; }
  [[nodiscard]] int area() const { return width_ * height_; }
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] int reach() const { return stride_ - width_; }
  [[nodiscard]] int words() const { return (stride_ * height_ + 63) / 64; }

  [[nodiscard]] bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width_ && y < height_;
  }
  [[nodiscard]] Cell cell(int x, int y) const { return y * stride_ + x; }
  [[nodiscard]] int y(Cell cell) const { return (cell * inverse_) >> kInverseBits; }
  [[nodiscard]] int x(Cell cell) const { return cell - y(cell) * stride_; }
  // The unpadded numbering that callers outside the core use: y * width + x.
  [[nodiscard]] int index(Cell cell) const { return cell - y(cell) * reach(); }
  [[nodiscard]] Cell cell_at(int index) const { return cell(index % width_, index / width_); }

  // The cell turned or reflected. Where the board is not square, the last four repeat the first.
  static constexpr int kSymmetries = 8;
  [[nodiscard]] Cell image(Cell of, int symmetry) const {
    const int across = (symmetry & 1) != 0 ? width_ - 1 - x(of) : x(of);
    const int down = (symmetry & 2) != 0 ? height_ - 1 - y(of) : y(of);
    return (symmetry & 4) != 0 && width_ == height_ ? cell(down, across) : cell(across, down);
  }

  [[nodiscard]] int step(int direction) const {
    return kStepY[direction] * stride_ + kStepX[direction];
  }

  // The rules' win test: does an unbroken run of this length win for this colour? It is `shut_in`
  // if the opponent has a stone at each of its ends.
  [[nodiscard]] bool wins(Color color, int run, bool shut_in = false) const {
    if (run == connect_) return !(shut_in && is_caro());
    return run > connect_ && rule_ != Rule::kStandard && rule_ != Rule::kCaro && !has_fouls(color);
  }
  [[nodiscard]] bool is_caro() const { return rule_ >= Rule::kCaro; }
  [[nodiscard]] bool has_fouls(Color color) const {
    return rule_ == Rule::kRenju && color == kBlack;
  }

  // Calls visit(cell) for every real cell, in reading order.
  template <typename Visit>
  void for_each_cell(Visit&& visit) const {
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) visit(cell(x, y));
    }
  }

  bool operator==(const Variant&) const = default;

  static constexpr std::array<int, kDirections> kStepX{1, 0, 1, -1};
  static constexpr std::array<int, kDirections> kStepY{0, 1, 1, 1};

 private:
  static constexpr int kInverseBits = 20;

  int width_ = 0;
  int height_ = 0;
  int connect_ = 0;
  int stride_ = 0;
  int inverse_ = 0;  // 2^kInverseBits / stride, rounded up: division by multiplication
  Rule rule_ = Rule::kFreestyle;
};

// A per-cell array that may also be indexed by the walls above and below the board.
template <typename T>
class alignas(64) CellArray {
 public:
  [[nodiscard]] T& operator[](Cell cell) { return items_[kGuardCells + cell]; }
  [[nodiscard]] const T& operator[](Cell cell) const { return items_[kGuardCells + cell]; }
  void clear() { items_.fill(T{}); }

 private:
  std::array<T, kMaxCells + 2 * kGuardCells> items_{};
};

}  // namespace pyengine
