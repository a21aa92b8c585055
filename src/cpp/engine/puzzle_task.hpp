// Finds a puzzle: the engine plays itself until a position has a win in exactly so many moves, and
// only one first move that wins so fast.
#pragma once

#include <cstdint>
#include <memory>
#include <set>

#include "engine/engine.hpp"
#include "solver/solve_task.hpp"

namespace pyengine {

// Puzzles of one kind, no two of them mirror images. Each PuzzleTask in its turn adds one.
struct PuzzleSeries {
  static constexpr int kMostMoves = 7;

  std::shared_ptr<const Settings> settings;
  Board start;                        // of each game
  int moves;                          // the winner's alone, from 1 to kMostMoves
  std::uint64_t seed;                 // the same one gives the same puzzles on every CPU
  std::set<std::uint64_t> keys = {};  // of the puzzles so far
};

class PuzzleTask : public Task {
 public:
  // Of the limits, it minds only those of time.
  explicit PuzzleTask(std::shared_ptr<PuzzleSeries> series, const Limits& limits = {});
  ~PuzzleTask() override { finish(); }

  // A win, as steps; or kUnknown, if it was stopped. Throws std::invalid_argument if the games
  // gave no new puzzle.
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

  std::shared_ptr<PuzzleSeries> series_;
  Board board_;
  int plies_;
  Clock clock_;
  Solution result_;
};

}  // namespace pyengine
