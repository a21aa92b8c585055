// A quick search for a win by threats: fours, open threes, and moves that prepare a four-three.
// Each round allows lines that the evaluation finds more surprising than those of the last.
#pragma once

#include <cstdint>

#include "base/zeroed.hpp"
#include "board/position.hpp"
#include "search/evaluator.hpp"

namespace pyengine {

class ThreatSearch {
 public:
  ThreatSearch(Position& position, Evaluator& evaluator, std::size_t bytes);

  // A winning move for the side to move, or kNoCell if about `nodes` are not enough to find one.
  // Asked again further down the win, it answers at once.
  [[nodiscard]] Cell find(std::uint64_t nodes);

 private:
  struct Slot {
    std::uint32_t check = 0;      // never 0 in a slot that is in use
    std::int16_t move = kNoCell;  // that wins
    std::int16_t failed = -1;     // the largest allowance that was not enough
  };

  // An allowance is the surprise that the rest of a line may hold, in 64ths of a bit.
  [[nodiscard]] bool attack(int allowance);
  [[nodiscard]] Cell try_fours();
  [[nodiscard]] Cell try_threats(int allowance);
  [[nodiscard]] bool defend(int allowance);
  template <bool kAttacks>
  [[nodiscard]] bool wins_after(Cell move, int allowance);
  [[nodiscard]] Slot& slot(Key key);
  void make_room();

  Position& position_;
  Evaluator& evaluator_;
  std::size_t most_slots_;
  ZeroedArray<Slot> slots_;
  std::size_t filled_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace pyengine
