// Proves wins in freestyle with relevance zones, and writes them down as Strategies.
//
// After each move of the winner it first lets the loser pass. The win that follows becomes the
// default, and only the replies inside its zone need a look. For each of those it tries what makes
// the fewest new steps first: a step that it has, such a step with repairs, a search for threats.
// If all fail, the engine chooses a move, which is taken back if its proof goes badly.
//
// It plays on a Field, which may be a part of the plane. The searches that suggest moves see that
// through a Viewport: the winner's square alone, or wide enough for the loser's threats outside it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

#include "board/tactics.hpp"
#include "proof/strategy.hpp"
#include "solver/adviser.hpp"
#include "solver/known_wins.hpp"
#include "solver/threat_search.hpp"
#include "solver/viewport.hpp"
#include "solver/zones.hpp"

namespace pyengine {

class Prover {
 public:
  // Takes up to `bytes` for its caches, and throws std::bad_alloc once its steps take as much.
  // `may_go_on` is asked every few hundred nodes.
  Prover(const Field& field, Color turn, Settings settings, HashTable& table, std::size_t bytes,
         std::function<bool()> may_go_on);
  Prover(const Board& board, Color winner, Settings settings, HashTable& table, std::size_t bytes,
         std::function<bool()> may_go_on)
      : Prover(Field(board, winner), board.turn(), std::move(settings), table, bytes,
               std::move(may_go_on)) {}

  // Moves to another position on a field of the same shape, keeping all that it has learned.
  void go_to(const Field& field, Color turn);
  // Nothing if it was stopped, has used up `nodes`, or has given up. `hint` is a step that won in
  // a similar position. With the loser to move, the step of the win has no move.
  [[nodiscard]] std::optional<Win> prove(std::uint64_t nodes, Step hint = kNoStep);

  [[nodiscard]] Strategies& strategies() { return strategies_; }
  [[nodiscard]] Color winner() const { return winner_; }
  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  // How far a node may go for its proof.
  enum class Means : std::uint8_t { kThreats, kEngine };

  // The history of a position in which the engine was asked.
  struct Choice {
    Advice advice;
    int tries = 0;
    Step proved = kNoStep;
    Cell failed = kNoCell;      // the last move that did
    std::vector<Cell> refused;  // those that fail for what the engine does not see
  };

  // A move that has been made, or a pass, and what it leads to.
  struct Ply {
    Cell move = kNoCell;
    Color turn = kBlack;
    Key key = 0;
    std::array<Fives, 2> fives;
  };

  // The engine's picture of the field, and a search for threats in it.
  struct Lookout {
    explicit Lookout(std::size_t bytes) : threats(position, evaluator, bytes) {}

    Viewport viewport;
    Position position;
    Evaluator evaluator;
    ThreatSearch threats;
  };

  // The replies to one move, as they are proved.
  struct Table {
    Step otherwise = kNoStep;
    std::vector<Answer> answers;
    int plies = 0;
  };

  // kNoCell is a pass.
  void make(Cell cell);
  void unmake();
  [[nodiscard]] const Ply& now() const { return plies_.back(); }
  [[nodiscard]] int ply() const { return static_cast<int>(plies_.size()) - 1; }
  [[nodiscard]] bool makes_four(Cell cell) const {
    return field_.fives(cell, !winner_).first != kNoCell;
  }
  [[nodiscard]] bool should_give_up();
  // Widens the zone of the position after `move` to that of this one.
  void account_for(Cell move, Zone& zone) const;
  // Files a win, if it was costly enough to be worth finding again.
  void remember(Win win, const Zone& zone, std::uint64_t nodes);

  // These set `zone` if they find a win. In the first group, the winner is to move.
  [[nodiscard]] std::optional<Win> attack(Step hint, Means means, Zone& zone);
  [[nodiscard]] std::optional<Win> reuse(Step hint, Cell block, Zone& zone);
  [[nodiscard]] std::optional<Win> search(Step hint, Means means, Zone& zone);
  [[nodiscard]] std::optional<Win> by_engine(Step hint, Zone& zone);
  [[nodiscard]] std::optional<Win> play(Cell move, Step hint, Means means, Zone& zone);

  [[nodiscard]] std::optional<Win> defend(Cell move, Step hint, Means means, Zone& zone);
  [[nodiscard]] std::optional<Win> block_four(Cell move, Step hint, Means means, Zone& zone);
  [[nodiscard]] bool add_answer(Cell reply, Step hint, Means means, Table& table, Zone& zone);
  [[nodiscard]] Step answer_fours(Cell move, Step draft, const std::vector<Cell>& fours,
                                  Means means, Table& table, Zone& zone);
  [[nodiscard]] Step draft(Cell move, Step hint, Table& table);

  // The cheapest way to win: the winner plays `move`, and then by the table of `step`, unchanged.
  [[nodiscard]] std::optional<Win> replay(Cell move, Step step, Zone& zone);
  // Its parts return the plies to the win, or 0.
  [[nodiscard]] int replay_attack(Cell move, Step step, Zone& zone);
  [[nodiscard]] int replay_defence(Step step, Zone& zone);
  [[nodiscard]] int replay_reply(Step step, Cell reply, Zone& zone);

  [[nodiscard]] std::vector<Cell> empty_cells_of(const FieldSet& cells) const;
  [[nodiscard]] bool are_fenced(const std::vector<Cell>& cells) const;

  // These ask the engine's searches.
  Position& look();
  void show(Lookout& lookout, const Viewport& viewport, const Board& board) const;
  [[nodiscard]] Viewport wide_viewport() const;
  [[nodiscard]] Cell find_threat(Lookout& lookout, std::uint64_t nodes);
  [[nodiscard]] Cell find_threat_in_wide_view(std::uint64_t nodes);
  [[nodiscard]] Advice ask(const Choice& choice, int floor, Cell favourite);
  void put_strongest_first(std::vector<Cell>& replies);
  [[nodiscard]] bool is_threatened();

  Color winner_;
  Settings settings_;
  std::size_t bytes_;
  std::function<bool()> may_go_on_;
  Field field_;
  std::vector<Ply> plies_;
  Zones zones_;
  Strategies strategies_;
  KnownWins known_;
  Lookout narrow_;  // follows the first `seen_` moves
  int seen_ = 0;
  std::unique_ptr<Lookout> wide_;  // made when it is first needed
  Adviser adviser_;
  std::unordered_map<Key, Choice> choices_;
  std::uint64_t nodes_ = 0;
  std::uint64_t next_look_ = 0;
  // The latest choice is taken back at this node count, or if a score below it is this low.
  std::uint64_t deadline_ = 0;
  int floor_ = 0;
  bool stopped_ = false;
};

}  // namespace pyengine
