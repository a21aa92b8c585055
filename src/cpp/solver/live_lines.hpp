// The lines that each side can still complete, when at most 64 cells are empty.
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

  // The cells that need not be tried, because another lies on all the lines that they lie on.
  // Holds only where a stone can never harm its owner.
  [[nodiscard]] Mask dominated() const;
  [[nodiscard]] int number(Cell cell) const { return numbers_[cell]; }

 private:
  struct Ply {
    std::array<std::vector<Mask>, 2> lines;  // the empty cells of each
    Mask empty = 0;
  };

  std::array<Ply, kMostCells + 1> plies_;
  std::array<std::uint8_t, kMaxCells> numbers_{};
  int ply_ = 0;
};

}  // namespace pyengine
