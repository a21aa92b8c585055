#include "board/board.hpp"

#include <algorithm>
#include <cassert>
#include <stdexcept>
#include <utility>

#include "board/renju.hpp"

namespace pyengine {
namespace {

State won_by(Color color) { return color == kBlack ? State::kBlackWon : State::kWhiteWon; }

}  // namespace

Board::Board(const Variant& variant)
    : lines_(variant),
      vacant_(static_cast<std::size_t>(variant.area()), '\1'),
      empty_cells_(variant.area()) {}

Board::Board(const Variant& variant, const std::vector<int>& black, const std::vector<int>& white,
             Color turn, const std::vector<int>& blocked)
    : Board(variant) {
  set_up(black, white, turn, blocked);
}

void Board::set_up(std::span<const int> black, std::span<const int> white, Color turn,
                   std::span<const int> blocked) {
  const Variant& variant = lines_.variant();
  assert(empty_cells_ == variant.area());
  turn_ = turn;
  const auto take = [&](int index) {
    if (index < 0 || index >= variant.area() || std::exchange(vacant_[index], 0) == 0) {
      throw std::invalid_argument("a point is off the board, or is set up twice");
    }
    --empty_cells_;
    return variant.cell_at(index);
  };
  for (const int index : black) lines_.flip(take(index), kBlack);
  for (const int index : white) lines_.flip(take(index), kWhite);
  for (const int index : blocked) lines_.block(take(index));
  const auto has_won = [&](std::span<const int> stones, Color color) {
    return std::ranges::any_of(
        stones, [&](int index) { return winning_run(variant.cell_at(index), color).length > 0; });
  };
  const bool black_won = has_won(black, kBlack);
  const bool white_won = has_won(white, kWhite);
  if (black_won && white_won) throw std::invalid_argument("both colours have a winning line");
  state_ = black_won || white_won ? won_by(black_won ? kBlack : kWhite) : state_without_winner();
}

Refusal Board::refusal(int x, int y) const {
  if (!variant().contains(x, y)) return Refusal::kOffBoard;
  if (state_ != State::kPlaying) return Refusal::kGameOver;
  const Cell cell = variant().cell(x, y);
  if (lines_.is_empty(cell)) return foul(cell);
  return lines_.is_blocked(cell) ? Refusal::kBlocked : Refusal::kOccupied;
}

std::string Board::legal_mask() const {
  std::string mask = state_ == State::kPlaying ? vacant_ : std::string(vacant_.size(), '\0');
  if (!variant().has_fouls(turn_)) return mask;
  for (int index = 0; index < variant().area(); ++index) {
    if (mask[index] != 0 && foul(variant().cell_at(index)) != Refusal::kNone) mask[index] = 0;
  }
  return mask;
}

Cell Board::some_legal_move() const {
  assert(state_ == State::kPlaying);
  if (variant().has_fouls(turn_)) return legal_for_black_;
  return variant().cell_at(static_cast<int>(vacant_.find('\1')));
}

Refusal Board::push(int x, int y) {
  const Refusal refused = refusal(x, y);
  if (refused != Refusal::kNone) return refused;
  const Cell cell = variant().cell(x, y);
  const Color mover = turn_;
  moves_.push_back(cell);
  flip(cell, mover);
  turn_ = !mover;
  state_ = winning_run(cell, mover).length > 0 ? won_by(mover) : state_without_winner();
  return Refusal::kNone;
}

Cell Board::pop() {
  if (moves_.empty()) return kNoCell;
  const Cell cell = moves_.back();
  moves_.pop_back();
  turn_ = !turn_;
  flip(cell, turn_);
  state_ = State::kPlaying;
  legal_for_black_ = cell;
  return cell;
}

std::vector<Cell> Board::winning_line() const {
  std::vector<Cell> cells;
  if (state_ != State::kBlackWon && state_ != State::kWhiteWon) return cells;
  const Color winner = state_ == State::kBlackWon ? kBlack : kWhite;
  const Run run = moves_.empty() ? winning_run(winner) : winning_run(moves_.back(), winner);
  cells.reserve(static_cast<std::size_t>(run.length));
  for (int i = 0; i < run.length; ++i) cells.push_back(run.first + i * run.step);
  return cells;
}

void Board::flip(Cell cell, Color color) {
  lines_.flip(cell, color);
  char& vacant = vacant_[variant().index(cell)];
  empty_cells_ += vacant != 0 ? -1 : 1;
  vacant ^= 1;
}

Board::Run Board::winning_run(Cell through, Color color) const {
  for (int direction = 0; direction < kDirections; ++direction) {
    const int step = variant().step(direction);
    const auto borders = [&](Cell from, int towards, Color stone) {
      return content(lines_.window(from, direction), towards) == 1U + stone;
    };
    Run run{.first = through, .step = step, .length = 1};
    Cell last = through;
    for (; borders(run.first, -1, color); run.first -= step) ++run.length;
    for (; borders(last, 1, color); last += step) ++run.length;
    if (run.length < variant().connect()) continue;
    const bool shut_in = borders(run.first, -1, !color) && borders(last, 1, !color);
    if (variant().wins(color, run.length, shut_in)) return run;
  }
  return {};
}

Board::Run Board::winning_run(Color color) const {
  Run found;
  variant().for_each_cell([&](Cell cell) {
    if (found.length == 0 && lines_.holds(cell, color)) found = winning_run(cell, color);
  });
  return found;
}

Refusal Board::foul(Cell cell) const {
  if (!variant().has_fouls(turn_)) return Refusal::kNone;
  switch (foul_at(lines_, RefereePatterns::of(variant()), cell)) {
    case Foul::kOverline:
      return Refusal::kOverline;
    case Foul::kDoubleFour:
      return Refusal::kDoubleFour;
    case Foul::kDoubleThree:
      return Refusal::kDoubleThree;
    default:
      return Refusal::kNone;
  }
}

State Board::state_without_winner() {
  if (empty_cells_ == 0) return State::kFull;
  if (!variant().has_fouls(turn_)) return State::kPlaying;
  for (int index = 0; index < variant().area(); ++index) {
    const Cell cell = variant().cell_at(index);
    if (!lines_.is_empty(cell) || foul(cell) != Refusal::kNone) continue;
    legal_for_black_ = cell;
    return State::kPlaying;
  }
  return State::kNoLegalMove;
}

}  // namespace pyengine
