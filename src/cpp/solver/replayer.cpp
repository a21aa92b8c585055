#include "solver/replayer.hpp"

#include <algorithm>

#include "board/tactics.hpp"

namespace pyengine {
namespace {

constexpr std::uint64_t kWorthRemembering = 12;  // nodes

}  // namespace

Replayer::Replayer(const Board& board, Color winner, Crop crop, std::size_t bytes)
    : winner_(winner), known_(reset(board, crop), bytes) {}

const Zones& Replayer::reset(const Board& board, Crop crop) {
  position_.reset(board, crop);
  zones_.reset(position_, winner_);
  return zones_;
}

void Replayer::make(Cell cell) {
  zones_.make(cell, position_.turn());
  position_.make(cell);
  position_.scan();
}

void Replayer::unmake(Cell cell) {
  position_.unmake();
  zones_.unmake(cell, position_.turn());
}

void Replayer::account_for(Cell move, Zone& zone) const {
  zone.use(move);
  zones_.forbid_new_fours(zone);
}

void Replayer::remember(Win win, const Zone& zone, std::uint64_t nodes) {
  if (nodes >= kWorthRemembering) known_.add(win, zone);
}

MoveList Replayer::empty_cells_of(const CellSet& cells) const {
  MoveList list;
  for (int word = 0; word < zones_.cell_words(); ++word) {
    list.add_bits(cells.words[word] & position_.empty().words[word], 64 * word);
  }
  return list;
}

std::optional<Win> Replayer::replay(Cell move, Step step, Zone& zone) {
  const int plies = step == kNoStep ? 0 : follow(move, step, zone);
  if (plies == 0) return {};
  return Win{.step = strategies_.with_move(step, move, plies), .plies = plies};
}

int Replayer::follow(Cell move, Step step, Zone& zone) {
  if (move == kNoCell || !position_.empty().contains(move)) return 0;
  const bool own = move == strategies_.move(step);
  if (strategies_.otherwise(step) == kNoStep) {
    if (!position_.threats().at(move, winner_, kUnstoppable)) return 0;
  } else if (own) {
    if (const std::optional<Win> known = known_.find(step, zone)) return known->plies;
  }
  if (must_return()) return 0;
  const std::uint64_t before = position_.nodes();
  make(move);
  const int rest = hold(step, zone);
  unmake(move);
  if (rest == 0) return 0;
  account_for(move, zone);
  if (own) {
    strategies_.with_move(step, move, rest + 1);
    remember({.step = step, .plies = rest + 1}, zone, position_.nodes() - before);
  }
  return rest + 1;
}

int Replayer::hold(Step step, Zone& zone) {
  const Forced forced = judge(position_);
  if (forced.plies > 0 || position_.empty_cells() == 0) return 0;
  if (forced.move != kNoCell) {
    zones_.clear(zone);
    position_.threats().for_each(winner_, kWin, [&](Cell five) { zone.use(five); });
    return forced.plies < 0 ? 2 : answer(step, forced.move, zone);
  }

  const Step usual = strategies_.otherwise(step);
  position_.pass();
  position_.scan();
  const int after_pass = follow(strategies_.move(usual), usual, zone);
  position_.unpass();
  if (after_pass == 0) return 0;
  CellSet replies = zones_.relevant(zone);
  zones_.spend_one(zone);
  for (const Answer& listed : strategies_.answers(step)) replies.add(listed.reply);
  int longest = after_pass + 1;
  for (const Cell reply : empty_cells_of(replies)) {
    const int plies = answer(step, reply, zone);
    if (plies == 0) return 0;
    longest = std::max(longest, plies);
  }
  return longest;
}

// Adds the reply's zone to `zone`.
int Replayer::answer(Step step, Cell reply, Zone& zone) {
  Step next = strategies_.listed(step, reply);
  if (next == kNoStep) next = strategies_.otherwise(step);
  Cell move = strategies_.move(next);
  Zone after;
  make(reply);
  const Forced forced = judge(position_);
  if (forced.plies == 0 && forced.move != kNoCell && forced.move != move) {
    move = forced.move;
    next = step;
  }
  const int plies = forced.plies < 0 ? 0 : follow(move, next, after);
  unmake(reply);
  if (plies == 0) return 0;
  zones_.unite(zone, after);
  return plies + 1;
}

}  // namespace pyengine
