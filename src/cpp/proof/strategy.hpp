// Winning strategies, as a store of steps in which equal steps are kept once.
//
// A step is the winner's move and a table that gives the next step for each reply: a few listed
// replies, and a default for all others. It names no position, so one step serves wherever it wins.
// docs/proofs.md has the rules by which a step is played.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "board/types.hpp"

namespace pyengine {

using Step = std::uint32_t;
constexpr Step kNoStep = 0;

struct Answer {
  Cell reply = kNoCell;
  Step step = kNoStep;

  bool operator==(const Answer&) const = default;
};

// A step that wins in the position at hand, and the longest game that it takes there.
struct Win {
  Step step = kNoStep;
  int plies = 0;
};

class Strategies {
 public:
  Strategies() : steps_(1), slots_(kFirstSlots) {}

  // `answers` are in the order of their replies. A step that is already here keeps the larger
  // `plies`. A step is always numbered above those that it leads to.
  Step add(Cell move, int plies, Step otherwise, std::span<const Answer> answers);
  // The same table, after another move.
  Step with_move(Step step, Cell move, int plies);

  [[nodiscard]] Cell move(Step step) const { return steps_[step].move; }
  // The longest game from here, in any position where the step has been used.
  [[nodiscard]] int plies(Step step) const { return steps_[step].plies; }
  [[nodiscard]] Step otherwise(Step step) const { return steps_[step].otherwise; }
  // Valid until the next add().
  [[nodiscard]] std::span<const Answer> answers(Step step) const {
    return {answers_.data() + steps_[step].first, steps_[step].count};
  }
  // kNoStep if the reply is not listed.
  [[nodiscard]] Step listed(Step step, Cell reply) const;
  [[nodiscard]] bool same_table(Step one, Step other) const {
    return has_table(one, otherwise(other), answers(other));
  }

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return steps_.size() * sizeof(Record) + answers_.size() * sizeof(Answer) +
           slots_.size() * sizeof(Step);
  }

 private:
  static constexpr std::size_t kFirstSlots = 256;

  struct Record {
    std::int16_t move = kNoCell;
    std::uint16_t plies = 0;
    Step otherwise = kNoStep;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  [[nodiscard]] bool has_table(Step step, Step otherwise, std::span<const Answer> answers) const;
  // The slot that holds this step, or the free one where it belongs.
  [[nodiscard]] Step& slot(Cell move, Step otherwise, std::span<const Answer> answers);

  std::vector<Record> steps_;
  std::vector<Answer> answers_;
  std::vector<Step> slots_;  // a hash set of the steps, at most half full
};

}  // namespace pyengine
