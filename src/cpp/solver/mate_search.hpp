// Is there a win within so many plies? This search leaves out only what cannot matter, so its "no"
// is as certain as its "yes", and it can show that a win is the shortest, or the only one.
//
// Within a few moves, most lines are too empty for either side to fill. A stone that touches none
// of the others changes nothing, wherever it lies, so one such idle move stands for them all. That
// does not hold in renju, where a distant stone can make or lift a foul.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "board/tactics.hpp"
#include "search/hash_table.hpp"

namespace pyengine {

// Each question is about the position as it stands. The winner moves where `plies` is odd.
class MateSearch {
 public:
  // `may_go_on` is asked at every node. Once stopped(), the answers mean nothing.
  MateSearch(Position& position, HashTable& table, std::function<bool()> may_go_on);

  // The first move of a win for the side to move, or kNoCell.
  [[nodiscard]] Cell find(int plies);
  // The same, of the shortest win.
  [[nodiscard]] Cell find_shortest(int plies);
  // The first move of a win, if there is exactly one such move; or kNoCell.
  [[nodiscard]] Cell find_only(int plies);
  // Does every move lose?
  [[nodiscard]] bool loses(int plies);

  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  enum class Choice : std::uint8_t { kListed, kAttacking, kUseful, kAny };

  // A move that wins in time, or that does not lose in time; or kNoCell.
  [[nodiscard]] Cell choose(int plies);
  [[nodiscard]] Cell choose_block(const Forced& forced, int plies);
  [[nodiscard]] bool succeeds(Cell move, int plies);
  // Which moves need a look. For kListed, it fills `moves`.
  [[nodiscard]] Choice narrow(int plies, MoveList& moves) const;
  [[nodiscard]] bool may_win_by_fouls() const;
  // Completes the list, and puts the likeliest first.
  void rank(Choice choice, int plies, MoveList& moves);
  void add_idle_move(MoveList& moves) const;
  void weigh_lines(Color color, int moves_left);
  void weigh_line(Cell stone, int direction, Color color, int moves_left);

  Position& position_;
  HashTable& table_;
  std::function<bool()> may_go_on_;
  CellSet board_;
  std::array<int, kMaxCells> weights_{};  // all zero outside rank()
  MoveList weighed_;
  std::array<Cell, kMaxPly + 1> killers_{};  // for each ply, the last move that succeeded
  bool is_renju_;
  bool stopped_ = false;
};

}  // namespace pyengine
