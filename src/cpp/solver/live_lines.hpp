// The lines that each side can still complete, when at most 64 cells are empty, and the two
// classic proofs that a side will complete none of them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "board/position.hpp"

namespace pyengine {

class LiveLines {
 public:
  using Mask = std::uint64_t;  // a bit for each cell that was empty at the root
  static constexpr int kMostCells = 64;

  explicit LiveLines(const Position& root);

  void make(Cell cell, Color color);
  void unmake() { --ply_; }

  [[nodiscard]] Mask bit(Cell cell) const { return Mask{1} << numbers_[cell]; }

  [[nodiscard]] const std::vector<Mask>& of(Color color) const { return plies_[ply_].lines[color]; }
  [[nodiscard]] bool are_gone(Color color) const { return of(color).empty(); }
  // Erdos and Selfridge: if a side's lines, each weighing 2^-(stones missing), weigh less than a
  // half (less than 1 if it moves second), always taking the heaviest cell blocks them all.
  [[nodiscard]] bool are_too_light(Color color, bool moves_first) const;
  // If each line gets two cells, and no cell is in two pairs, answering one cell of a pair with
  // the other blocks them all.
  [[nodiscard]] bool can_be_paired(Color color) const;

  // The cells that need not be tried, because another lies on all the lines that they lie on.
  // Holds only where a stone can never harm its owner.
  [[nodiscard]] Mask dominated() const;
  // Adds `factor` times the weight of the side's lines to each of their cells.
  void weigh(Color color, int factor, std::array<int, kMostCells>& weights) const;
  [[nodiscard]] int number(Cell cell) const { return numbers_[cell]; }

 private:
  struct Ply {
    // The empty cells of each line. Neighbours along a row, column or diagonal are neighbours here.
    std::array<std::vector<Mask>, 2> lines;
    Mask empty = 0;
  };

  std::array<Ply, kMostCells + 1> plies_;
  std::array<std::uint8_t, kMaxCells> numbers_{};
  int ply_ = 0;
};

}  // namespace pyengine
