#include "solver/main_line.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "board/tactics.hpp"
#include "proof/defence.hpp"

namespace pyengine {
namespace {

// A defence, and the winner's answer: a step, or else a short win.
struct Exchange {
  Cell reply = kNoCell;
  Cell answer = kNoCell;
  int plies = 0;
  int step = -1;
};

Exchange longest_exchange(Position& position, const std::vector<std::int32_t>& steps, int step) {
  const Variant& variant = position.variant();
  Exchange longest;
  MoveList listed;
  for (int i = 0; step >= 0 && i < steps.at(step + 2); ++i) {
    const Cell reply = variant.cell_at(steps.at(step + 3 + 2 * i));
    const int next = steps.at(step + 4 + 2 * i);
    listed.add(reply);
    if (steps.at(next + 1) <= longest.plies) continue;
    longest = {reply, variant.cell_at(steps.at(next)), steps.at(next + 1), next};
  }
  MoveList legal;
  position.add_moves(legal, Scope::kBoard);
  std::vector<Cell> replies(legal.begin(), legal.end());
  std::ranges::stable_sort(replies, {}, defence_order(position));
  for (const Cell reply : replies) {
    if (listed.contains(reply)) continue;
    position.make(reply);
    position.scan();
    const Forced win = short_win(position);
    position.unmake();
    if (win.plies > longest.plies) longest = {reply, win.move, win.plies, -1};
  }
  return longest;
}

}  // namespace

std::vector<Cell> main_line(Board board, const std::vector<std::int32_t>& steps, int first_step) {
  const Variant variant = board.variant();
  std::vector<Cell> line;
  const auto play = [&](Cell cell) {
    if (board.push(variant.x(cell), variant.y(cell)) != Refusal::kNone) {
      throw std::invalid_argument("the proof does not fit its position");
    }
    line.push_back(cell);
  };
  if (steps.at(first_step) >= 0) play(variant.cell_at(steps[first_step]));
  const auto position = std::make_unique<Position>();
  for (int step = first_step; board.state() == State::kPlaying;) {
    position->reset(board, Crop{});
    const Exchange next = longest_exchange(*position, steps, step);
    play(next.reply);
    play(next.answer);
    step = next.step;
  }
  return line;
}

}  // namespace pyengine
