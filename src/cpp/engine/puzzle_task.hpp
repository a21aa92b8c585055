// Finds a puzzle: the engine plays itself until a position has a win in exactly so many moves, and
// only one first move that wins so fast.
#pragma once

#include <cstdint>
#include <memory>

#include "engine/engine.hpp"
#include "solver/solve_task.hpp"

namespace pyengine {

class PuzzleTask : public Task {
 public:
  static constexpr int kMostMoves = 7;
  // After so many games with no puzzle it gives up, as kExhausted.
  static constexpr int kMostGames = 1'000;

  // Each game begins from `start`. `moves` counts the winner's alone, from 1 to kMostMoves. The
  // same seed gives the same puzzle on every CPU. Of the limits, it minds only those of time.
  PuzzleTask(std::shared_ptr<const Settings> settings, Board start, int moves, std::uint64_t seed,
             const Limits& limits = {});
  ~PuzzleTask() override { finish(); }

  // A win, as steps; or kUnknown, with the reason.
  [[nodiscard]] const Solution& result() const {
    require_result();
    return result_;
  }
  // The game up to the puzzle's position.
  [[nodiscard]] const Board& board() const {
    require_result();
    return board_;
  }

 private:
  struct Tools;

  void work() override;
  // These return true if they have found the puzzle.
  bool play_game(Tools& tools, int weaker_level);
  bool try_position(Tools& tools);
  [[nodiscard]] bool may_go_on();

  std::shared_ptr<const Settings> settings_;
  Board start_;
  Board board_;
  int plies_;
  std::uint64_t seed_;
  Clock clock_;
  Solution result_;
};

}  // namespace pyengine
