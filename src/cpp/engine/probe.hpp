// A window on the search's own board and evaluation, for tests and benchmarks. Points are board
// indices. A move that cannot be made or taken back throws std::out_of_range.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "board/tactics.hpp"
#include "search/evaluator.hpp"

namespace pyengine {

class Probe {
 public:
  Probe(const Board& board, std::shared_ptr<Settings> settings);

  void make(int index);
  void unmake();
  [[nodiscard]] Key key() const { return position_.key(); }

  [[nodiscard]] std::vector<int> threats(bool white, Threat threat) const;
  [[nodiscard]] std::vector<int> region();
  // These give the plies of a forced result, and its move or moves.
  [[nodiscard]] std::pair<int, std::vector<int>> judged() const;
  [[nodiscard]] std::pair<int, std::vector<int>> fours();
  [[nodiscard]] std::pair<int, std::vector<int>> moves();

  [[nodiscard]] int value();
  [[nodiscard]] std::vector<int> move_scores(const std::vector<int>& moves);

  // Makes, scans and takes back each move, `rounds` times. The sum keeps the work from being
  // optimised away.
  std::int64_t cycle(const std::vector<int>& moves, int rounds, bool evaluate);

 private:
  [[nodiscard]] Cell empty_cell(int index) const;
  [[nodiscard]] std::vector<int> indices(const MoveList& cells) const;
  [[nodiscard]] std::pair<int, std::vector<int>> with_indices(Forced forced) const;

  Position position_;
  Evaluator evaluator_;
  std::shared_ptr<Settings> settings_;
};

}  // namespace pyengine
