// The complete search for a win by fours, however long. It leaves the win in the hash table, as the
// engine's own search would.
#pragma once

#include <functional>

#include "search/hash_table.hpp"

namespace pyengine {

class AllFoursSearch {
 public:
  // `may_go_on` is asked at every node.
  AllFoursSearch(Position& position, HashTable& table, std::function<bool()> may_go_on)
      : position_(position), table_(table), may_go_on_(std::move(may_go_on)) {}

  // For the side to move.
  [[nodiscard]] bool wins() { return attack() != 0; }
  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  // Both return the plies to the win, or 0.
  [[nodiscard]] int attack();
  [[nodiscard]] int play(Cell four);

  Position& position_;
  HashTable& table_;
  std::function<bool()> may_go_on_;
  bool stopped_ = false;
};

}  // namespace pyengine
