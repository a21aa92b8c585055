#include "proof/field.hpp"

#include <algorithm>

namespace pyengine {

Field::Field(const Board& board, Color winner, Cell origin)
    : connect_(board.variant().connect()),
      winner_(winner),
      width_(board.variant().width()),
      height_(board.variant().height()),
      stride_(board.variant().stride()),
      origin_{board.variant().x(origin), board.variant().y(origin)} {
  fill_with_walls();
  board.variant().for_each_cell([&](Cell cell) { cells_[guard_ + cell] = board.lines().at(cell); });
}

Field::Field(int connect, Color winner, int square, Fence fence, Offset reply)
    : connect_(connect), winner_(winner), square_(square), reply_(reply) {
  const int rim = connect - 1;
  origin_ = {std::max(fence.home, fence.away - reply.x) + rim,
             std::max(fence.home, fence.away - reply.y) + rim};
  width_ = origin_.x + std::max(fence.home, reply.x + fence.away) + rim + 1;
  height_ = origin_.y + std::max(fence.home, reply.y + fence.away) + rim + 1;
  stride_ = width_ + 1;
  fill_with_walls();
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      const Offset offset{x - origin_.x, y - origin_.y};
      const bool fenced = offset.distance() <= fence.home || offset.distance(reply) <= fence.away;
      cells_[guard_ + y * stride_ + x] =
          (offset.distance() > square ? kPastSquare : 0) | (fenced ? 0 : kPastFence);
    }
  }
}

void Field::fill_with_walls() {
  guard_ = stride_ + 1;
  cells_.assign(size() + 2 * guard_, kWall);
}

std::pair<Offset, Offset> Field::winners_corners() const {
  if (is_plane()) return {{-square_, -square_}, {square_, square_}};
  return {{-origin_.x, -origin_.y}, {width_ - 1 - origin_.x, height_ - 1 - origin_.y}};
}

bool Field::has_shape_of(const Field& other) const {
  const auto shape = [](unsigned cell) {
    return (cell & kContent) == kWall ? cell : cell & ~kContent;
  };
  return connect_ == other.connect_ && winner_ == other.winner_ && stride_ == other.stride_ &&
         origin_ == other.origin_ && std::ranges::equal(cells_, other.cells_, {}, shape, shape);
}

Cell Field::cell_at(Offset offset) const {
  const int x = origin_.x + offset.x + (offset.from_reply ? reply_.x : 0);
  const int y = origin_.y + offset.y + (offset.from_reply ? reply_.y : 0);
  return x < 0 || y < 0 || x >= width_ || y >= height_ ? kNoCell : y * stride_ + x;
}

Offset Field::portable_offset_of(Cell cell) const {
  const Offset offset = offset_of(cell);
  const bool on_island = reply_.distance() > square_ && offset.distance() > square_ &&
                         offset.distance(reply_) < offset.distance();
  return on_island ? Offset{offset.x - reply_.x, offset.y - reply_.y, true} : offset;
}

Fives Field::all_fives(Color color) const {
  Fives found;
  for (Cell cell = 0; cell < size(); ++cell) {
    if (!holds(cell, color)) continue;
    const Fives here = fives(cell, color);
    found.add(here.first);
    found.add(here.second);
  }
  return found;
}

}  // namespace pyengine
