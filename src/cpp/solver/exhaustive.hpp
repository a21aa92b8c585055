// Solves a position with few empty cells to the end of the game, one question at a time: can this
// side force a win? It has no depth, crop or evaluation, so "no" is as certain as "yes".
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "board/tactics.hpp"
#include "search/hash_table.hpp"
#include "solver/live_lines.hpp"

namespace pyengine {

class Exhaustive {
 public:
  struct Answer {
    bool wins = false;
    // If the answer is in the mover's favour: a move that keeps it so.
    Cell move = kNoCell;
  };

  [[nodiscard]] static bool can_take(const Position& position) {
    return position.empty_cells() <= LiveLines::kMostCells;
  }

  // Starts from the position as it stands. `may_go_on` is asked at every node.
  Exhaustive(Position& position, HashTable& table, std::function<bool()> may_go_on);

  // Nothing if it was stopped; what it had proved by then stays in the hash table.
  [[nodiscard]] std::optional<Answer> ask(Color attacker);

 private:
  [[nodiscard]] bool wins();
  [[nodiscard]] bool wins_after(Cell move);
  [[nodiscard]] Answer expand(const Forced& forced);
  [[nodiscard]] std::vector<Cell> ordered_moves();
  [[nodiscard]] bool is_blocked_for_good() const;
  void flip_keys(Cell cell, Color color);
  [[nodiscard]] Key key() const;

  Position& position_;
  HashTable& table_;
  LiveLines lines_;
  std::function<bool()> may_go_on_;
  std::array<Key, Variant::kSymmetries> keys_{};  // of the position's turns and reflections
  Color attacker_ = kBlack;
  bool stopped_ = false;
};

}  // namespace pyengine
