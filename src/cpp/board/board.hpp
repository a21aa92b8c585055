// The referee's board: checked moves and the end of the game. The search uses Position instead.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "board/lines.hpp"
#include "board/types.hpp"

namespace pyengine {

enum class State : std::uint8_t { kPlaying, kBlackWon, kWhiteWon, kFull, kNoLegalMove };

enum class Refusal : std::uint8_t {
  kNone,
  kOffBoard,
  kOccupied,
  kBlocked,
  kGameOver,
  kOverline,
  kDoubleFour,
  kDoubleThree,
};

class Board {
 public:
  explicit Board(const Variant& variant);
  // A position from stones and blocked points, given by Variant::index(). Throws
  // std::invalid_argument if they overlap, are off the board, or give both colours a winning line.
  Board(const Variant& variant, const std::vector<int>& black, const std::vector<int>& white,
        Color turn, const std::vector<int>& blocked = {});
  // The same for a board that is still empty, which is far quicker to copy than to make.
  void set_up(std::span<const int> black, std::span<const int> white, Color turn,
              std::span<const int> blocked = {});

  [[nodiscard]] const Variant& variant() const { return lines_.variant(); }
  [[nodiscard]] const Lines& lines() const { return lines_; }
  [[nodiscard]] Color turn() const { return turn_; }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] int empty_cells() const { return empty_cells_; }
  [[nodiscard]] const std::vector<Cell>& moves() const { return moves_; }
  // The stone played `back` moves ago (0 is the last one), or kNoCell.
  [[nodiscard]] Cell recent(std::size_t back) const {
    return back < moves_.size() ? moves_[moves_.size() - 1 - back] : kNoCell;
  }

  // Why the side to move may not play here, if it may not.
  [[nodiscard]] Refusal refusal(int x, int y) const;
  [[nodiscard]] bool is_legal(Cell cell) const {
    return refusal(variant().x(cell), variant().y(cell)) == Refusal::kNone;
  }
  // A byte per point, in reading order: 1 where the side to move may play.
  [[nodiscard]] std::string legal_mask() const;
  // One of the legal moves, at no cost, while the game goes on.
  [[nodiscard]] Cell some_legal_move() const;
  // Plays the move, or changes nothing and says why not.
  Refusal push(int x, int y);
  // Takes back the last move; kNoCell if there is none.
  Cell pop();

  // The winner's stones in a row, or nothing.
  [[nodiscard]] std::vector<Cell> winning_line() const;

 private:
  struct Run {
    Cell first = kNoCell;
    int step = 0;
    int length = 0;
  };

  [[nodiscard]] Run winning_run(Cell through, Color color) const;
  [[nodiscard]] Run winning_run(Color color) const;
  [[nodiscard]] Refusal foul(Cell cell) const;
  [[nodiscard]] State state_without_winner();

  void flip(Cell cell, Color color);

  Lines lines_;
  std::string vacant_;  // legal_mask(), but for fouls and the game's end
  std::vector<Cell> moves_;
  int empty_cells_;
  Cell legal_for_black_ = 0;  // in renju, on Black's turn: the move that shows it has one
  Color turn_ = kBlack;
  State state_ = State::kPlaying;
};

}  // namespace pyengine
