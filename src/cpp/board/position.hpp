// The search's board: unchecked make and unmake over line bitboards, pattern planes, the move
// region and the hash key.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/watchdog.hpp"
#include "board/board.hpp"
#include "board/board_shapes.hpp"
#include "board/cells.hpp"
#include "board/lines.hpp"
#include "board/patterns.hpp"
#include "board/region.hpp"
#include "board/surroundings.hpp"
#include "board/threats.hpp"

namespace pyengine {

using Key = std::uint64_t;

constexpr Key kTurnKey = mix(~Key{0});
constexpr auto kStoneKeys = [] {
  std::array<std::array<Key, 2>, kMaxCells> keys{};
  Key count = 0;
  for (auto& cell : keys) cell = {mix(mix(++count)), mix(mix(++count))};
  return keys;
}();

enum class Scope : std::uint8_t { kRegion, kOutside, kBoard };

class Position {
 public:
  Position() : plies_(kMaxPly + 1) {}
  Position(const Position&) = delete;
  Position& operator=(const Position&) = delete;

  // Makes `board` the root. The game must not be over.
  void reset(const Board& board, Crop crop);

  [[nodiscard]] const Variant& variant() const { return lines_.variant(); }
  [[nodiscard]] const Lines& lines() const { return lines_; }
  [[nodiscard]] const PatternTable& table() const { return *table_; }
  [[nodiscard]] Color turn() const { return turn_; }
  // Moves made since the root, at most kMaxPly.
  [[nodiscard]] int ply() const { return ply_; }
  [[nodiscard]] int empty_cells() const { return empty_cells_; }
  [[nodiscard]] int stones() const {
    return variant().area() - empty_cells_ - lines_.blocked_cells();
  }
  [[nodiscard]] const CellSet& empty() const { return empty_; }
  // Covers the variant, the blocked points, the stones and the side to move.
  [[nodiscard]] Key key() const { return top_->key; }
  [[nodiscard]] Key key_after(Cell cell) const {
    return key() ^ kStoneKeys[cell][turn_] ^ kTurnKey;
  }

  // The move that led to `ply`, which may be 0 or -1 for the two before the root; or kNoCell.
  [[nodiscard]] Cell move_to(int ply) const { return ply < 0 ? before_root_ : plies_[ply].move; }
  [[nodiscard]] const Surroundings& around_move_to(int ply) const { return plies_[ply].around; }

  // Every cell's shapes at the root.
  [[nodiscard]] const BoardShapes& root_shapes() const { return root_shapes_; }

  // Moves made since reset(), those taken back included.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  // Tells apart the paths that have led to `ply` since reset(). The root's is 0.
  [[nodiscard]] std::uint64_t serial(int ply) const { return plies_[ply].serial; }

  // Places the mover's stone on an empty cell. threats() is stale until scan().
  PYENGINE_INLINE void make(Cell cell) {
    assert(ply_ < kMaxPly && empty_.contains(cell));
    const Ply& from = *top_;
    Ply& to = *++top_;
    to.move = cell;
    to.serial = ++nodes_;
    to.key = from.key ^ kStoneKeys[cell][turn_] ^ kTurnKey;
    to.first = std::min(from.first, first_near(cell));
    to.last = std::max(from.last, last_near(cell));
    to.has_region = false;
    const Windows windows = lines_.flip(cell, turn_);
    to.around.shapes.compute(windows);
    to.around.windows = windows;
    if (variant().reach() == 4) {
      write_planes<4>(to);
    } else {
      write_planes<kMaxReach>(to);
    }
    empty_.flip(cell);
    --empty_cells_;
    ++ply_;
    turn_ = !turn_;
  }

  // Takes back make(). The earlier threats() are valid again.
  PYENGINE_INLINE void unmake() {
    assert(ply_ > 0);
    const Ply& undone = *top_--;
    --ply_;
    turn_ = !turn_;
    ++empty_cells_;
    empty_.flip(undone.move);
    lines_.flip(undone.move, turn_);
    restore_planes(undone);
  }

  // Gives the opponent the move, as the solver does to find a threat. Needs scan(), as make() does.
  void pass() {
    assert(ply_ < kMaxPly);
    const CellSet& cropped = region();
    const Ply& from = *top_;
    Ply& to = *++top_;
    to.move = kNoCell;
    to.serial = ++nodes_;
    to.key = from.key ^ kTurnKey;
    to.first = from.first;
    to.last = from.last;
    to.region = cropped;
    to.has_region = true;
    to.around = {};
    ++ply_;
    turn_ = !turn_;
  }
  void unpass() {
    --top_;
    --ply_;
    turn_ = !turn_;
  }

  PYENGINE_INLINE void scan() {
    top_->threats.scan(planes_, top_->first, top_->last);
    if (variant().rule() == Rule::kRenju) remove_fouls();
  }
  [[nodiscard]] const Threats& threats() const { return top_->threats; }

  // Would `color` make a four or better here? Needs no scan(); counts renju's fouls too.
  [[nodiscard]] bool makes_four(Cell cell, Color color) const {
    const unsigned any = planes_[0][cell] | planes_[1][cell] | planes_[2][cell] | planes_[3][cell];
    return (any & for_color(kLineFour | kLineFive, color)) != 0;
  }
  [[nodiscard]] bool line_has(Cell cell, int direction, Color color, LineBit bit) const {
    return (planes_[direction][cell] & for_color(bit, color)) != 0;
  }
  // May the side to move not play this empty cell? Needs scan().
  [[nodiscard]] bool is_forbidden(Cell cell) const {
    return variant().has_fouls(turn_) && threats().fouls().contains(cell);
  }

  // Has the side to move no legal move, so that the game is drawn? Needs scan().
  [[nodiscard]] bool has_no_move() const {
    return empty_cells_ == (variant().has_fouls(turn_) ? threats().fouls().size() : 0);
  }
  // Renju: might every empty cell be forbidden to `color` by its third turn from now? That is a
  // draw, so no threat against `color` is then sure to win. Errs towards true.
  [[nodiscard]] bool may_run_out(Color color) const {
    return variant().has_fouls(color) && !has_lasting_moves();
  }

  // Judging renju's fouls can take any time at all. Under a Watch on this, reset() and scan() may
  // throw Interrupted. The moves made still stand, and can be taken back.
  [[nodiscard]] Watchdog& watchdog() { return watchdog_; }

  // The cells within the crop of any stone, the stones' own included.
  [[nodiscard]] const CellSet& region();
  // Appends the legal moves of one part of the board. Needs scan().
  void add_moves(MoveList& moves, Scope scope = Scope::kRegion);

 private:
  struct Ply {
    Threats threats;
    CellSet region;  // brought up to date only when asked for
    alignas(64) Surroundings around;
    Key key = 0;
    std::uint64_t serial = 0;
    Cell move = kNoCell;
    int first = 0;  // the span of cells that can hold a threat
    int last = 0;
    bool has_region = false;
    // What the planes held on the move's cell, and on the neighbours that it rewrote.
    Neighbours rewritten = 0;
    std::array<std::uint8_t, kDirections> centre{};
    std::array<std::uint8_t, kNeighbours> replaced{};
  };

  // With lines of four or more, a threat is at most two cells from a stone.
  [[nodiscard]] int first_near(Cell cell) const {
    return std::max(0, cell - 2 * variant().stride() - 2) & ~63;
  }
  [[nodiscard]] int last_near(Cell cell) const {
    return std::min(end_, (cell + 2 * variant().stride() + 2 + 64) & ~63);
  }

  // All four planes as one run of bytes, from a cell of the first.
  [[nodiscard]] std::uint8_t* plane_bytes(Cell cell) {
    return reinterpret_cast<std::uint8_t*>(&planes_) + kGuardCells + cell;
  }
  // The neighbours whose threats a move can change. In shorter lines, one stone is enough for one.
  [[nodiscard]] std::uint32_t affected(const Shapes& shapes) const {
    return variant().connect() < 5 ? shapes.empty() : shapes.crowded();
  }

  template <int kReach>
  PYENGINE_INLINE void write_planes(Ply& ply) {
    const std::uint8_t* const threats = line_threats_;
    const Cell move = ply.move;
    for (int direction = 0; direction < kDirections; ++direction) {
      ply.centre[direction] = std::exchange(planes_[direction][move], std::uint8_t{0});
    }
    std::uint8_t* const bytes = plane_bytes(move);
    ply.rewritten = affected(ply.around.shapes);
    if constexpr (kReach > kShapeReach) ply.rewritten |= ply.around.far<true>();
    for_each_neighbour<kReach>(ply.rewritten, [&](int neighbour, int /*direction*/) {
      const std::uint8_t now = threats[ply.around.index<kReach>(neighbour)];
      ply.replaced[neighbour] = std::exchange(bytes[plane_steps_[neighbour]], now);
    });
  }

  PYENGINE_INLINE void restore_planes(const Ply& ply) {
    const Cell move = ply.move;
    for (int direction = 0; direction < kDirections; ++direction) {
      planes_[direction][move] = ply.centre[direction];
    }
    std::uint8_t* const bytes = plane_bytes(move);
    for_each_bit(ply.rewritten, 0,
                 [&](int neighbour) { bytes[plane_steps_[neighbour]] = ply.replaced[neighbour]; });
  }

  void remove_fouls();
  [[nodiscard]] bool has_lasting_moves() const;

  BoardShapes root_shapes_;
  Planes planes_{};
  CellSet empty_;
  Lines lines_;
  Stencils stencils_;
  NeighbourSteps plane_steps_{};  // each within the plane of its own direction
  Watchdog watchdog_;
  std::vector<Ply> plies_;
  Ply* top_ = nullptr;
  const PatternTable* table_ = nullptr;
  const std::uint8_t* line_threats_ = nullptr;
  std::uint64_t nodes_ = 0;
  Cell before_root_ = kNoCell;
  int end_ = 0;  // the board's cells, rounded up to whole words
  int ply_ = 0;
  int empty_cells_ = 0;
  Color turn_ = kBlack;
};

}  // namespace pyengine
