// The leaf search for a win by continuous fours. It evaluates nothing, and looks only at fours that
// follow on from each other: it can miss a win, but never invents one.
#pragma once

#include "board/position.hpp"
#include "board/tactics.hpp"

namespace pyengine {

class FoursSearch {
 public:
  explicit FoursSearch(Position& position) : position_(position) {}

  // A win for the side to move, or plies == 0. judge() must have found nothing.
  [[nodiscard]] Forced find() { return attack(kNoCell); }

 private:
  static constexpr int kBudget = 64;  // fours tried in one search

  [[nodiscard]] Forced attack(Cell previous);
  // The plies to the win after this four, or 0.
  [[nodiscard]] int play(Cell four);
  [[nodiscard]] bool in_line(Cell a, Cell b) const;
  [[nodiscard]] bool leads_on(Cell four) const;

  Position& position_;
  int budget_ = kBudget;
};

}  // namespace pyengine
