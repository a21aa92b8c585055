// Positions like those inside a search tree, which good games seldom reach: both sides have tried
// some second-best moves, and the result is still open. A walk branches off from a game, and a
// short search scores each of its positions.
#pragma once

#include <cstdint>
#include <vector>

#include "search/workspace.hpp"

namespace pyengine {

struct Walk {
  std::vector<Cell> played;
  std::vector<Cell> best;   // the search's choice before each move that was played
  std::vector<int> scores;  // and its score, for the side to move
};

class Walker {
 public:
  // Each search ends with the first iteration that passes `nodes`.
  Walker(const Settings& settings, int nodes) : settings_(settings), nodes_(nodes) {}

  // Depends only on the arguments. The game must not be over.
  [[nodiscard]] Walk walk(Board board, std::uint64_t seed);

 private:
  [[nodiscard]] Cell likely_move(std::uint64_t roll);

  Settings settings_;
  Workspace workspace_{1, 1};
  std::uint64_t nodes_;
};

}  // namespace pyengine
