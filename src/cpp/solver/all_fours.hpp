// The complete search for a win by fours (VCF), however long. It leaves the win in the hash table,
// as the engine's own search would.
#pragma once

#include <functional>

#include "board/tactics.hpp"
#include "search/hash_table.hpp"

namespace pyengine {

// short_win(), without the double threes.
[[nodiscard]] inline Forced short_win_by_fours(const Position& position) {
  const Forced win = short_win(position);
  const bool by_threes = win.plies > 1 && !position.makes_four(win.move, position.turn());
  return by_threes ? Forced{} : win;
}

class AllFoursSearch {
 public:
  // `may_go_on` is asked at every node.
  AllFoursSearch(Position& position, HashTable& table, std::function<bool()> may_go_on)
      : position_(position), table_(table), may_go_on_(std::move(may_go_on)) {}

  // The first move of a win for the side to move that ends by `last_ply`, or kNoCell.
  [[nodiscard]] Cell find(int last_ply) {
    last_ply_ = last_ply;
    return attack().move;
  }
  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  // The win, or nothing.
  [[nodiscard]] Forced attack();
  // The plies to the win, or 0.
  [[nodiscard]] int play(Cell four);

  Position& position_;
  HashTable& table_;
  std::function<bool()> may_go_on_;
  int last_ply_ = 0;
  bool stopped_ = false;
};

}  // namespace pyengine
