#include "solver/all_fours.hpp"

namespace pyengine {
namespace {

constexpr Key kFailureSalt = mix(0xF0);

}  // namespace

Forced AllFoursSearch::attack() {
  const int plies_left = last_ply_ - position_.ply();
  Forced forced = short_win_by_fours(position_);
  if (forced.plies < 0) return {};
  if (forced.plies > plies_left) forced = {};  // in renju, a forbidden block may still be faster
  if (forced.plies > 0) return forced;
  const Color us = position_.turn();
  if (!position_.threats().any(us, kFour) || plies_left < 3) return {};
  // A failure's depth is the last ply that it allowed.
  if (table_.probe(position_.key() ^ kFailureSalt, 0).depth >= last_ply_) return {};
  stopped_ = stopped_ || !may_go_on_();

  int plies = 0;
  const Cell move = position_.threats().find(us, kFour, [&](Cell cell) {
    if (stopped_ || (forced.move != kNoCell && !forced.blocks().contains(cell))) return false;
    plies = play(cell);
    return plies != 0;
  });
  if (plies != 0) {
    table_.store(position_.key(), 0,
                 {.move = move, .score = mate_score(0, plies), .bound = kLower});
  } else if (!stopped_) {
    table_.store(position_.key() ^ kFailureSalt, 0, {.depth = last_ply_, .bound = kUpper});
  }
  return {.plies = plies, .move = move};
}

int AllFoursSearch::play(Cell four) {
  position_.make(four);
  position_.scan();
  const Forced reply = judge(position_);
  int plies = reply.plies < 0 ? 3 : 0;
  if (reply.plies == 0 && !position_.has_no_move()) {
    plies = win_past(position_, reply.blocks(), [this] { return attack().plies; });
  }
  position_.unmake();
  return plies;
}

}  // namespace pyengine
