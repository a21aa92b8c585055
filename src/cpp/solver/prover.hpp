// Proves wins in freestyle with relevance zones, and writes them down as Strategies.
//
// After each move of the winner it first lets the loser pass. The win that follows becomes the
// default, and only the replies inside its zone need a look. For each of those it tries what makes
// the fewest new steps first: a step that it has, such a step with repairs, a search for threats.
// If all fail, the engine chooses a move, which is taken back if its proof goes badly.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>

#include "board/tactics.hpp"
#include "proof/strategy.hpp"
#include "solver/adviser.hpp"
#include "solver/known_wins.hpp"
#include "solver/threat_search.hpp"
#include "solver/zones.hpp"

namespace pyengine {

class Prover {
 public:
  // Takes up to `bytes` for its caches, and throws std::bad_alloc once its steps take as much.
  // `may_go_on` is asked every few hundred nodes.
  Prover(const Board& board, Color winner, Settings settings, HashTable& table, std::size_t bytes,
         std::function<bool()> may_go_on);

  // Moves to another position of the same game and winner, keeping all that it has learned.
  void go_to(const Board& board);
  // Nothing if it was stopped, has used up `nodes`, or has given up. `hint` is a step that won in
  // a similar position. With the loser to move, the step of the win has no move.
  [[nodiscard]] std::optional<Win> prove(std::uint64_t nodes, Step hint = kNoStep);

  [[nodiscard]] Strategies& strategies() { return strategies_; }
  [[nodiscard]] Color winner() const { return winner_; }
  [[nodiscard]] std::uint64_t nodes() const { return spent_ + position_.nodes(); }

 private:
  // How far a node may go for its proof.
  enum class Means : std::uint8_t { kThreats, kEngine };

  // The history of a position in which the engine was asked.
  struct Choice {
    Advice advice;
    int tries = 0;
    Step proved = kNoStep;
  };

  // The replies to one move, as they are proved.
  struct Table {
    Step otherwise = kNoStep;
    std::vector<Answer> answers;
    int plies = 0;
  };

  const Zones& reset(const Board& board);
  void make(Cell cell);
  void unmake(Cell cell);
  [[nodiscard]] bool should_give_up();
  // Widens the zone of the position after `move` to that of this one.
  void account_for(Cell move, Zone& zone) const;
  // Files a win, if it was costly enough to be worth finding again.
  void remember(Win win, const Zone& zone, std::uint64_t nodes);

  // These set `zone` if they find a win. In the first group, the winner is to move.
  [[nodiscard]] std::optional<Win> attack(Step hint, Means means, Zone& zone);
  [[nodiscard]] std::optional<Win> reuse(Step hint, const Forced& forced, Zone& zone);
  [[nodiscard]] std::optional<Win> search(Step hint, Means means, Zone& zone);
  [[nodiscard]] std::optional<Win> by_engine(Step hint, Zone& zone);
  [[nodiscard]] std::optional<Win> play(Cell move, Step hint, Means means, Zone& zone);

  [[nodiscard]] std::optional<Win> defend(Cell move, Step hint, Means means, Zone& zone);
  [[nodiscard]] std::optional<Win> block_four(Cell move, Step hint, Means means, Zone& zone);
  [[nodiscard]] bool add_answer(Cell reply, Step hint, Means means, Table& table, Zone& zone);
  [[nodiscard]] Step answer_fours(Cell move, Step draft, Means means, Table& table, Zone& zone);
  [[nodiscard]] Step draft(Cell move, Step hint, Table& table);

  // The cheapest way to win: the winner plays `move`, and then by the table of `step`, unchanged.
  [[nodiscard]] std::optional<Win> replay(Cell move, Step step, Zone& zone);
  // Its parts return the plies to the win, or 0.
  [[nodiscard]] int replay_attack(Cell move, Step step, Zone& zone);
  [[nodiscard]] int replay_defence(Step step, Zone& zone);
  [[nodiscard]] int replay_reply(Step step, Cell reply, Zone& zone);

  [[nodiscard]] MoveList empty_cells_of(const CellSet& cells) const;
  [[nodiscard]] MoveList quiet_replies(const Zone& zone);
  [[nodiscard]] bool is_threatened() const;
  [[nodiscard]] Board board() const;

  Color winner_;
  Settings settings_;
  std::size_t bytes_;
  std::function<bool()> may_go_on_;
  Position position_;
  Evaluator evaluator_;
  Zones zones_;
  Strategies strategies_;
  KnownWins known_;
  ThreatSearch threats_;
  Adviser adviser_;
  std::unordered_map<Key, Choice> choices_;
  std::uint64_t spent_ = 0;  // nodes that position_ does not count
  std::uint64_t next_look_ = 0;
  // The latest choice is taken back at this node count, or if a score below it is this low.
  std::uint64_t deadline_ = 0;
  int floor_ = 0;
  bool stopped_ = false;
};

}  // namespace pyengine
