// The evaluation's opinion of a position, with no search: a value, and how likely each move is.
//
// The evaluation never learns the positions that the search settles at a glance, such as a five
// to make or a four to block. Those are settled here in the same way.
#pragma once

#include <span>

#include "board/position.hpp"
#include "search/evaluator.hpp"

namespace pyengine {

class Appraiser {
 public:
  // The value for the side to move, in points. The game must not be over. Unless `policy` is
  // empty it gets each point's probability, in reading order. Throws std::invalid_argument.
  int appraise(const Board& board, const Settings& settings, std::span<float> policy = {});

  // The same as the mover's expected share of the points, for a finished game too. Its policy is
  // all zeros.
  float win_probability(const Board& board, const Settings& settings, std::span<float> policy);

 private:
  void write_policy(std::span<float> policy);
  [[nodiscard]] int value();

  Position position_;
  Evaluator evaluator_;
};

}  // namespace pyengine
