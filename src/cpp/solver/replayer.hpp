// The board of a proof with zones, and the cheapest way to win on it: to replay a step unchanged.
#pragma once

#include <cstdint>
#include <optional>

#include "board/position.hpp"
#include "solver/known_wins.hpp"
#include "solver/strategy.hpp"
#include "solver/zones.hpp"

namespace pyengine {

class Replayer {
 public:
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;
  virtual ~Replayer() = default;

  [[nodiscard]] Strategies& strategies() { return strategies_; }

 protected:
  // It remembers wins in about `bytes`.
  Replayer(const Board& board, Color winner, Crop crop, std::size_t bytes);

  // Asked at each of the winner's moves.
  [[nodiscard]] virtual bool must_return() = 0;

  const Zones& reset(const Board& board, Crop crop);
  void make(Cell cell);
  void unmake(Cell cell);
  // The winner plays `move`, and then by the table of `step`. Sets `zone` if that wins.
  [[nodiscard]] std::optional<Win> replay(Cell move, Step step, Zone& zone);
  // Widens the zone of the position after `move` to that of this one.
  void account_for(Cell move, Zone& zone) const;
  // Files a win, if it was costly enough to be worth finding again.
  void remember(Win win, const Zone& zone, std::uint64_t nodes);
  [[nodiscard]] MoveList empty_cells_of(const CellSet& cells) const;

  Color winner_;
  Position position_;
  Zones zones_;
  Strategies strategies_;
  KnownWins known_;

 private:
  // These return the plies to the win, or 0. In follow() the winner is to move; in the others, the
  // loser.
  [[nodiscard]] int follow(Cell move, Step step, Zone& zone);
  [[nodiscard]] int hold(Step step, Zone& zone);
  [[nodiscard]] int answer(Step step, Cell reply, Zone& zone);
};

}  // namespace pyengine
