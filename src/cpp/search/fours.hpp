// The search at the leaves for a victory by continuous fours (VCF), where each four forces a block
// until one cannot be blocked. It evaluates nothing. To be quick, it tries only a four that is on a
// line with the one before, and at most kBudget in all: it can miss a win, but never invents one.
#pragma once

#include <array>
#include <span>

#include "board/position.hpp"
#include "board/tactics.hpp"

namespace pyengine {

class FoursSearch {
 public:
  // A position on the way to the win, and the four that is played there.
  struct Step {
    Key key;
    Cell move;
    int plies;
  };

  explicit FoursSearch(Position& position) : position_(position) {}

  // A win for the side to move, or plies == 0. Call it only where judge() finds nothing.
  [[nodiscard]] Forced find() { return attack(kNoCell); }
  // The wins that find() found on its way, last step first.
  [[nodiscard]] std::span<const Step> steps() const { return {steps_.data(), step_count_}; }

 private:
  static constexpr int kBudget = 64;  // fours tried in one search

  [[nodiscard]] Forced attack(Cell previous);
  // The plies to the win after this four, or 0.
  [[nodiscard]] int play(Cell four);
  // The same after its block.
  [[nodiscard]] int go_on(Cell previous);
  void note(Cell move, int plies) {
    steps_[step_count_++] = {.key = position_.key(), .move = move, .plies = plies};
  }
  [[nodiscard]] bool in_line(Cell a, Cell b) const;
  [[nodiscard]] bool leads_on(Cell four) const;

  Position& position_;
  int budget_ = kBudget;
  std::size_t step_count_ = 0;
  // Each four notes itself, and may note an answer to each of two blocks.
  std::array<Step, std::size_t{3} * kBudget> steps_;  // uninitialised: most searches find nothing
};

}  // namespace pyengine
