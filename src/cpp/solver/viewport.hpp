// A rectangle of a Field, as a Board that the engine can search. On the plane the engine thus sees
// only part of the game, so the prover takes its word for nothing but which move to try.
#pragma once

#include <utility>

#include "board/board.hpp"
#include "proof/field.hpp"

namespace pyengine {

class Viewport {
 public:
  Viewport() = default;
  // Where the corners are too far apart for a Board, it leaves out rows and columns from between
  // the square and the second corner.
  Viewport(const Field& field, std::pair<Offset, Offset> corners)
      : across_(corners.first.x, corners.second.x, field.square()),
        down_(corners.first.y, corners.second.y, field.square()),
        variant_(across_.length, down_.length, field.connect(), Rule::kFreestyle) {}

  // The Board's cell for one of the field, or kNoCell.
  [[nodiscard]] Cell inward(const Field& field, Cell cell) const {
    if (cell == kNoCell) return kNoCell;
    const Offset offset = field.offset_of(cell);
    const int x = across_.inward(offset.x);
    const int y = down_.inward(offset.y);
    return variant_.contains(x, y) ? variant_.cell(x, y) : kNoCell;
  }
  [[nodiscard]] Cell outward(const Field& field, Cell cell) const {
    if (cell == kNoCell) return kNoCell;
    return field.cell_at({across_.outward(variant_.x(cell)), down_.outward(variant_.y(cell))});
  }

  [[nodiscard]] Board board(const Field& field, Color turn) const {
    std::array<std::vector<int>, 2> stones;
    variant_.for_each_cell([&](Cell cell) {
      const Cell source = outward(field, cell);
      for (const Color color : {kBlack, kWhite}) {
        if (field.holds(source, color)) stones[color].push_back(variant_.index(cell));
      }
    });
    return {variant_, stones[kBlack], stones[kWhite], turn};
  }

  bool operator==(const Viewport&) const = default;

 private:
  struct Axis {
    Axis() = default;
    Axis(int from, int to, int square)
        : low(from),
          length(std::min(to - from + 1, kMaxSide)),
          cut(square + 2),
          gap(to - from + 1 - length) {}

    [[nodiscard]] int inward(int at) const {
      return at <= cut ? at - low : at - gap > cut ? at - gap - low : -1;
    }
    [[nodiscard]] int outward(int at) const { return at + low + (at + low <= cut ? 0 : gap); }
    bool operator==(const Axis&) const = default;

    int low = 0;
    int length = 0;
    int cut = 0;  // the last coordinate before those that are left out
    int gap = 0;  // how many those are
  };

  Axis across_;
  Axis down_;
  Variant variant_;
};

}  // namespace pyengine
