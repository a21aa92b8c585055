// Stones on a board or on a part of the unbounded plane, and the one rule of freestyle: where a
// side could complete a line. A Position knows far more, but holds no more than 32x32.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "board/board.hpp"
#include "proof/certificate.hpp"

namespace pyengine {

// Up to two of a side's winning points. If it has one, that is the first.
struct Fives {
  Cell first = kNoCell;
  Cell second = kNoCell;

  void add(Cell cell) {
    if (cell != first && cell != kNoCell) second = std::exchange(first, cell);
  }
  void remove(Cell cell) {
    if (cell == first) first = std::exchange(second, kNoCell);
    if (cell == second) second = kNoCell;
  }
};

class Field {
 public:
  // A board and its stones. The cells are those of its Variant.
  Field(const Board& board, Color winner, Cell origin = 0);
  // The empty plane, as far as the fence's lines reach. The winner wins only inside the square.
  Field(int connect, Color winner, int square, Fence fence, Offset reply);

  [[nodiscard]] int connect() const { return connect_; }
  [[nodiscard]] Color winner() const { return winner_; }
  [[nodiscard]] bool is_plane() const { return square_ != 0; }
  [[nodiscard]] int square() const { return square_; }
  // Cells are numbered below this.
  [[nodiscard]] int size() const { return stride_ * height_; }
  [[nodiscard]] int step(int direction) const {
    return Variant::kStepY[direction] * stride_ + Variant::kStepX[direction];
  }
  // The corners of the board, or of the square.
  [[nodiscard]] std::pair<Offset, Offset> winners_corners() const;
  // Is all but the stones and the reply the same?
  [[nodiscard]] bool has_shape_of(const Field& other) const;

  // kNoCell if the field does not reach so far.
  [[nodiscard]] Cell cell_at(Offset offset) const;
  [[nodiscard]] Offset offset_of(Cell cell) const {
    return {cell % stride_ - origin_.x, cell / stride_ - origin_.y};
  }
  // Counted from the reply if it lies on that island, so that the step can serve another reply.
  [[nodiscard]] Offset portable_offset_of(Cell cell) const;

  // These also take the walls beside the field.
  [[nodiscard]] bool is_wall(Cell cell) const { return (at(cell) & kContent) == kWall; }
  [[nodiscard]] bool is_empty(Cell cell) const { return (at(cell) & kContent) == 0; }
  [[nodiscard]] bool holds(Cell cell, Color color) const {
    return (at(cell) & kContent) == 1U + color;
  }
  [[nodiscard]] bool is_fenced(Cell cell) const { return (at(cell) & kPastFence) == 0; }
  // Is it empty, and inside the fence?
  [[nodiscard]] bool is_open(Cell cell) const {
    return cell != kNoCell && (at(cell) & (kContent | kPastFence)) == 0;
  }

  // Places a stone, or lifts it.
  void flip(Cell cell, Color color) { cells_[guard_ + cell] ^= 1U + color; }

  // The winning points on the lines through a stone, whether or not it is placed yet.
  [[nodiscard]] Fives fives(Cell cell, Color color) const {
    const unsigned mask = color == winner_ ? kContent | kPastSquare : kContent;
    const auto run = [&](Cell from, int way) {
      int length = 0;
      while ((at(from + (length + 1) * way) & mask) == 1U + color) ++length;
      return length;
    };
    Fives found;
    if ((at(cell) & mask & kPastSquare) != 0) return found;
    for (int direction = 0; direction < kDirections; ++direction) {
      const int way = step(direction);
      const int ahead = run(cell, way);
      const int behind = run(cell, -way);
      for (const auto& [length, sign] : {std::pair(ahead, way), std::pair(behind, -way)}) {
        const Cell end = cell + (length + 1) * sign;
        if ((at(end) & mask) == 0 && ahead + behind + 2 + run(end, sign) >= connect_) {
          found.add(end);
        }
      }
    }
    return found;
  }
  // Anywhere on the field.
  [[nodiscard]] Fives all_fives(Color color) const;

 private:
  // A cell's content is as in Lines.
  static constexpr unsigned kContent = 3;
  static constexpr unsigned kPastSquare = 4;
  static constexpr unsigned kPastFence = 8;

  [[nodiscard]] unsigned at(Cell cell) const { return cells_[guard_ + cell]; }
  void fill_with_walls();

  int connect_;
  Color winner_;
  int square_ = 0;
  int width_ = 0;
  int height_ = 0;
  int stride_ = 0;
  int guard_ = 0;  // walls before the first row, and after the last
  Offset origin_;  // from the top left
  Offset reply_;
  std::vector<std::uint8_t> cells_;
};

}  // namespace pyengine
