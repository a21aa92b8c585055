// Collections of cells: a bitboard and a list.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "board/types.hpp"

namespace pyengine {

// Calls visit(base + i) for each set bit i, lowest first.
template <typename Visit>
PYENGINE_INLINE void for_each_bit(std::uint64_t bits, Cell base, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(base + std::countr_zero(bits));
}

struct alignas(64) CellSet {
  static constexpr int kBlock = 8;  // words that are copied together
  std::array<std::uint64_t, std::size_t{kCellWords + kBlock - 1} / kBlock * kBlock> words{};

  void flip(Cell cell) { words[cell >> 6] ^= std::uint64_t{1} << (cell & 63); }
  void add(Cell cell) { words[cell >> 6] |= std::uint64_t{1} << (cell & 63); }
  [[nodiscard]] bool contains(Cell cell) const {
    return ((words[cell >> 6] >> (cell & 63)) & 1) != 0;
  }
};

// Left uninitialised on purpose: one is made at most nodes.
class MoveList {  // NOLINT(*-member-init)
 public:
  // Vector code may read and write this many entries past the end.
  static constexpr int kSlack = 16;
  static constexpr int kCapacity = kMaxSide * kMaxSide + 2 * kSlack;

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Cell operator[](int i) const { return cells_[i]; }
  [[nodiscard]] const std::int16_t* begin() const { return cells_.data(); }
  [[nodiscard]] const std::int16_t* end() const { return cells_.data() + size_; }
  [[nodiscard]] bool contains(Cell cell) const { return std::find(begin(), end(), cell) != end(); }

  void clear() { size_ = 0; }
  void add(Cell cell) { cells_[size_++] = static_cast<std::int16_t>(cell); }
  // Adds base + i for each set bit i. Four at a time, so that the loop's end is easier to predict.
  PYENGINE_INLINE void add_bits(std::uint64_t bits, Cell base) {
    std::int16_t* out = &cells_[size_];
    size_ += std::popcount(bits);
    for (; bits != 0; out += 4) {
      for (int i = 0; i < 4; ++i, bits &= bits - 1) {
        out[i] = static_cast<std::int16_t>(base + std::countr_zero(bits));
      }
    }
  }
  // Replaces the list with the first `count` of `cells`.
  template <std::size_t kSize>
  void assign(const std::array<std::int16_t, kSize>& cells, int count) {
    std::copy(cells.begin(), cells.end(), cells_.begin());
    size_ = count;
  }
  void add_once(Cell cell) {
    if (!contains(cell)) add(cell);
  }

  // Drops the cells that fail the test, keeping the order of the rest.
  template <typename Test>
  void keep_if(Test&& test) {
    int kept = 0;
    for (int i = 0; i < size_; ++i) {
      cells_[kept] = cells_[i];
      kept += test(Cell{cells_[i]}) ? 1 : 0;
    }
    size_ = kept;
  }

 private:
  int size_ = 0;
  std::array<std::int16_t, kCapacity> cells_;
};

}  // namespace pyengine
