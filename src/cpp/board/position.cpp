#include "board/position.hpp"

#include "board/renju.hpp"

namespace pyengine {

void Position::reset(const Board& board, Crop crop) {
  assert(board.state() == State::kPlaying);
  const Variant& variant = board.variant();
  if (variant != lines_.variant()) {
    for (auto& plane : planes_) plane.clear();
  }
  lines_ = board.lines();
  table_ = &PatternTable::of(variant);
  line_threats_ = table_->threats_by_index();
  stencils_.prepare(variant, crop);
  plane_steps_ = neighbour_steps(variant, sizeof planes_[0]);
  turn_ = board.turn();
  empty_cells_ = board.empty_cells();
  end_ = 64 * variant.words();
  before_root_ = board.recent(1);
  ply_ = 0;
  nodes_ = 0;
  top_ = plies_.data();
  empty_ = {};

  Ply& root = *top_;
  root.move = board.recent(0);
  root.key = mix(static_cast<Key>(variant.width() << 24 | variant.height() << 16 |
                                  variant.connect() << 8 | static_cast<int>(variant.rule())));
  if (turn_ == kWhite) root.key ^= kTurnKey;
  root.region = {};
  root.has_region = true;
  // In three-in-a-row a lone stone is already a threat, so threats can be anywhere.
  root.first = variant.connect() == 3 ? 0 : end_;
  root.last = variant.connect() == 3 ? end_ : 0;
  root_shapes_.compute(lines_);
  const std::uint8_t* const threats = line_threats_;
  const int reach = variant.reach();
  Variant(variant).for_each_cell([&](Cell cell) {  // a copy, which the writes cannot alias
    for (int direction = 0; direction < kDirections; ++direction) {
      planes_[direction][cell] =
          threats[reach == kShapeReach ? root_shapes_.at(cell, direction)
                                       : line_key(lines_.window(cell, direction), reach)];
    }
    if (root_shapes_.at(cell, 0) != 0) {
      empty_.add(cell);
      return;
    }
    if (lines_.is_blocked(cell)) {
      root.key ^= kStoneKeys[cell][kBlack] ^ kStoneKeys[cell][kWhite];
      return;
    }
    root.key ^= kStoneKeys[cell][lines_.at(cell) - 1];
    root.first = std::min(root.first, first_near(cell));
    root.last = std::max(root.last, last_near(cell));
    stencils_.add(cell, root.region, root.region);
  });
  scan();
}

const CellSet& Position::region() {
  Ply* ply = top_;
  while (!ply->has_region) --ply;
  for (; ply != top_; ++ply) {
    Ply& next = ply[1];
    stencils_.add(next.move, ply->region, next.region);
    next.has_region = true;
  }
  return top_->region;
}

void Position::add_moves(MoveList& moves, Scope scope) {
  const CellSet& cropped = region();
  for (int word = 0; word < end_ / 64; ++word) {
    std::uint64_t cells = empty_.words[word];
    if (scope != Scope::kBoard) {
      cells &= scope == Scope::kOutside ? ~cropped.words[word] : cropped.words[word];
    }
    moves.add_bits(cells, 64 * word);
  }
  if (variant().has_fouls(turn_) && !threats().fouls().empty()) {
    moves.keep_if([&](Cell cell) { return !is_forbidden(cell); });
  }
}

bool Position::has_lasting_moves() const {
  int wanted = 5;  // the four stones to come may take four of them
  for (int word = 0; word < end_ / 64; ++word) {
    for (std::uint64_t cells = empty_.words[word]; cells != 0; cells &= cells - 1) {
      const Cell cell = 64 * word + std::countr_zero(cells);
      if (stays_legal(lines_, cell) && --wanted == 0) return true;
    }
  }
  return false;
}

void Position::remove_fouls() {
  top_->threats.remove_fouls(
      [&](Cell cell) { return foul_at(lines_, *table_, cell, &watchdog_) == Foul::kNone; });
}

}  // namespace pyengine
