#include "solver/live_lines.hpp"

#include "solver/line_set.hpp"

namespace pyengine {

LiveLines::LiveLines(const Position& root) {
  const Variant& variant = root.variant();
  std::uint8_t count = 0;
  variant.for_each_cell([&](Cell cell) {
    if (!root.empty().contains(cell)) return;
    numbers_[cell] = count++;
    plies_[0].empty |= bit(cell);
  });

  const auto add_line = [&](Cell first, int step) {
    Mask empty = 0;
    std::array<bool, 2> blocked{};
    for (int i = 0; i < variant.connect(); ++i) {
      const Cell cell = first + i * step;
      if (root.empty().contains(cell)) empty |= bit(cell);
      for (const Color color : {kBlack, kWhite}) {
        blocked[color] |= root.lines().holds(cell, !color) || root.lines().is_blocked(cell);
      }
    }
    for (const Color color : {kBlack, kWhite}) {
      if (!blocked[color]) plies_[0].lines[color].push_back(empty);
    }
  };
  for (int direction = 0; direction < kDirections; ++direction) {
    const auto is_on_board = [&](Cell from, int steps) {
      return variant.contains(variant.x(from) + steps * Variant::kStepX[direction],
                              variant.y(from) + steps * Variant::kStepY[direction]);
    };
    const int step = variant.step(direction);
    variant.for_each_cell([&](Cell edge) {
      if (is_on_board(edge, -1)) return;
      for (int i = 0; is_on_board(edge, i + variant.connect() - 1); ++i) {
        add_line(edge + i * step, step);
      }
    });
  }
}

void LiveLines::make(Cell cell, Color color) {
  const Ply& from = plies_[ply_];
  Ply& to = plies_[++ply_];
  const Mask stone = bit(cell);
  to.empty = from.empty & ~stone;
  to.lines = from.lines;
  for (Mask& line : to.lines[color]) line &= ~stone;
  std::erase_if(to.lines[!color], [&](Mask line) { return (line & stone) != 0; });
}

LiveLines::Mask LiveLines::dominated() const {
  const Ply& now = plies_[ply_];
  const auto blacks = companions_in(of(kBlack));
  const auto whites = companions_in(of(kWhite));
  Mask kept = now.empty;
  for_each_bit(now.empty, 0, [&](int i) {
    const Mask own = Mask{1} << i;
    if ((blacks[i] & whites[i] & kept & ~own) != 0) kept &= ~own;
  });
  return now.empty & ~kept;
}

}  // namespace pyengine
