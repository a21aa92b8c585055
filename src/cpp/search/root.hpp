// The root of one thread's search: its moves, aspiration windows and MultiPV.
#pragma once

#include <vector>

#include "search/request.hpp"
#include "search/searcher.hpp"

namespace pyengine {

class Root {
 public:
  // The searcher must have been reset to the position.
  Root(Searcher& searcher, const Request& request);

  // One iteration, to `depth` whole plies. False if the searcher aborted; lines() is then the best
  // so far.
  bool deepen(int depth);

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  // The same for the user: with their mirror images, and with no mate that is not the position's.
  [[nodiscard]] std::vector<Line> reported_lines() const;
  [[nodiscard]] bool overlooks() const { return overlooks_; }
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] int move_count() const { return static_cast<int>(moves_.size()); }
  // Are all moves but one known to lose?
  [[nodiscard]] bool one_survivor() const;

 private:
  struct RootMove {
    MoveQueue::Item item{};
    Line line;                   // its score and PV, from the last time that it beat alpha
    int loss = kNoValue;         // once it is proven to lose: an upper bound on its score
    int luck = 0;                // added to its score when the moves are compared: see luck_of()
    std::vector<Cell> mirrored;  // its mirror images, which are not searched themselves
  };

  // The move's place in moves_, or move_count() if it has none.
  [[nodiscard]] int place_of(Cell move) const;
  void add(const MoveQueue::Item& item);
  // A proof takes any long win, with no look for a faster one.
  [[nodiscard]] bool suffices(int score) const;
  [[nodiscard]] bool may_skip(const RootMove& move, int depth) const;
  void aspire(int slot, int depth);
  int search(int slot, int alpha, int beta, int depth);
  void note_fail_low(Cell move, int bound);
  bool widen();
  void guess_lines();
  void avoid_known_loss();

  Searcher& searcher_;
  Request request_;
  std::vector<RootMove> moves_;
  std::vector<Line> lines_;
  std::vector<int> symmetries_;  // of the position, if several lines are wanted
  int static_score_ = 0;
  int wanted_;
  int depth_ = 0;
  bool playing_;
  bool overlooks_;  // see RootMoves
  bool may_widen_;
};

}  // namespace pyengine
