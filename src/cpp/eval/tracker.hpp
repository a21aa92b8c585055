// Keeps an evaluation's sum over all cells in step with a Position, lazily.
//
// Nothing happens when a move is made or taken back. When a node asks, the tracker works out what
// each new move changes, from the lines that the Position kept. It writes those changes to its
// cells only once it has to look past that move, so a leaf costs no writes and no undo.
//
// A Model supplies:
//   State, Entry   what a cell holds, and what one line of it holds
//   Sum, Delta     the running total, and the same while it changes, in registers
//   begin_root(sum), start(root, cell), add(delta, cell, state), finish_root(delta, sum)
//   begin_move(before, move, sum), remove(delta, cell, state), finish_move(delta, sum)
//   change(delta, cell, state, direction, index) -> the new Entry of that line, if kFollowsReach
//   change_all(delta, move, centre, variant, shapes, entries), if not
//   exchange(state, entry, direction)
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "board/position.hpp"

namespace pyengine {

template <typename Model>
class Tracker {
 public:
  using State = typename Model::State;
  using Sum = typename Model::Sum;

  Tracker() : steps_(kMaxPly + 1) {}

  // Starts from the root of a Position that was just reset.
  void reset(const Position& position, const Model& model) {
    model_ = model;
    const Variant& variant = position.variant();
    if (variant != variant_) cells_.clear();
    variant_ = variant;
    neighbours_ = neighbour_steps(variant);
    typename Model::Delta delta = model.begin_root(steps_[0].sum);
    variant.for_each_cell([&](Cell cell) {
      cells_[cell] = model.start(position, cell);
      model.add(delta, cell, cells_[cell]);
    });
    model.finish_root(delta, steps_[0].sum);
    known_ = 0;
    applied_ = 0;
  }

  [[nodiscard]] const Model& model() const { return model_; }

  [[nodiscard]] PYENGINE_INLINE const Sum& sum(const Position& position) {
    const int ply = position.ply();
    int shared = std::min(known_, ply);
    while (steps_[shared].serial != position.serial(shared)) --shared;
    for (int next = shared + 1; next <= ply; ++next) {
      move_cells_to(next - 1);
      work_out(position, next);
      known_ = next;
    }
    return steps_[ply].sum;
  }

  // Every cell's state in the current position.
  [[nodiscard]] const CellArray<State>& cells(const Position& position) {
    static_cast<void>(sum(position));
    move_cells_to(position.ply());
    return cells_;
  }

 private:
  struct Step {
    Sum sum{};
    std::uint64_t serial = 0;
    Cell move = kNoCell;     // none for a pass
    Neighbours changed = 0;  // its empty neighbours
    // What the move leaves on its cell and on those; once applied, what it replaced.
    State centre{};
    std::array<typename Model::Entry, kNeighbours> entries{};
  };

  [[nodiscard]] bool reaches_far() const { return Model::kFollowsReach && variant_.reach() > 4; }

  PYENGINE_INLINE void move_cells_to(int ply) {
    while (applied_ > ply) toggle(steps_[applied_--]);
    while (applied_ < ply) toggle(steps_[++applied_]);
  }

  // Applies a step, or takes it back.
  [[gnu::noinline]] void toggle(Step& step) {
    if (step.move == kNoCell) return;
    std::swap(cells_[step.move], step.centre);
    if (reaches_far()) {
      toggle_lines<kMaxReach>(step);
    } else {
      toggle_lines<4>(step);
    }
  }

  template <int kReach>
  PYENGINE_INLINE void toggle_lines(Step& step) {
    State* const centre = &cells_[step.move];
    for_each_neighbour<kReach>(step.changed, [&](int neighbour, int direction) {
      Model::exchange(centre[neighbours_[neighbour]], step.entries[neighbour], direction);
    });
  }

  [[gnu::noinline]] void work_out(const Position& position, int ply) {
    Step& step = steps_[ply];
    step.serial = position.serial(ply);
    step.move = position.move_to(ply);
    step.centre = {};
    if (step.move == kNoCell) {
      step.sum = steps_[ply - 1].sum;
    } else if (reaches_far()) {
      work_out_lines<kMaxReach>(position.around_move_to(ply), steps_[ply - 1].sum, step);
    } else {
      work_out_lines<4>(position.around_move_to(ply), steps_[ply - 1].sum, step);
    }
  }

  template <int kReach>
  PYENGINE_INLINE void work_out_lines(const Surroundings& around, const Sum& before, Step& step) {
    const Model model = model_;
    const Cell move = step.move;
    typename Model::Delta delta = model.begin_move(before, move, step.sum);
    model.remove(delta, move, cells_[move]);
    step.changed = around.shapes.empty();
    if constexpr (Model::kFollowsReach) {
      if constexpr (kReach > kShapeReach) step.changed |= around.far<false>();
      for_each_neighbour<kReach>(step.changed, [&](int neighbour, int direction) {
        const Cell cell = move + neighbours_[neighbour];
        step.entries[neighbour] =
            model.change(delta, cell, cells_[cell], direction, around.index<kReach>(neighbour));
      });
    } else {
      model.change_all(delta, move, &cells_[move], variant_, around.shapes, step.entries.data());
    }
    Model::finish_move(delta, step.sum);
  }

  CellArray<State> cells_;
  Model model_;
  Variant variant_;
  NeighbourSteps neighbours_{};
  std::vector<Step> steps_;
  int known_ = 0;    // steps up to here form one path from the root
  int applied_ = 0;  // cells_ shows the position after this step
};

}  // namespace pyengine
