#include "solver/proof_writer.hpp"

#include <algorithm>

#include "board/tactics.hpp"
#include "proof/defence.hpp"
#include "solver/all_fours.hpp"

namespace pyengine {
namespace {

constexpr std::size_t kBytesPerEntry = 48;  // of a hash map, about

}  // namespace

std::optional<int> ProofWriter::write(bool mover_wins, int plies) {
  last_ply_ = position_.ply() + plies;
  return mover_wins ? attack() : defend(kNoCell);
}

std::optional<int> ProofWriter::attack() {
  Forced quick = fours_only_ ? short_win_by_fours(position_) : short_win(position_);
  // In renju, a four that Black may not block is faster than a four-three.
  if (quick.plies == 5 && position_.variant().has_fouls(!position_.turn())) {
    const Cell four =
        AllFoursSearch(position_, table_, [] { return true; }).find(position_.ply() + 3);
    if (four != kNoCell) quick = {.move = four};
  }
  // Short wins differ only in their move and length.
  const Key key =
      quick.plies > 0 ? mix(static_cast<Key>(quick.move) << 8 | quick.plies) : position_.key();
  if (const auto known = written_.find(key); known != written_.end()) return known->second;
  if (quick.plies > 0) return written_[key] = add_step(quick.move, quick.plies, {});

  const std::size_t used = sizeof(steps_[0]) * steps_.capacity() + kBytesPerEntry * written_.size();
  if (used > most_bytes_) throw std::bad_alloc();
  if (quick.plies < 0 || position_.empty_cells() == 0 || position_.ply() + 2 > kMaxPly) return {};
  const Cell move = quick.move != kNoCell && quick.other == kNoCell ? quick.move : oracle_();
  if (move == kNoCell) return {};
  position_.make(move);
  position_.scan();
  const std::optional<int> step = defend(move);
  position_.unmake();
  if (!step) return {};
  table_.store(position_.key(), 0,
               {.move = move, .score = mate_score(0, steps_[*step + 1]), .bound = kLower});
  return written_[key] = *step;
}

std::optional<int> ProofWriter::defend(Cell after) {
  const Forced forced = judge(position_);
  if (forced.plies > 0 || position_.has_no_move()) return {};
  int plies = -forced.plies;
  MoveList moves;
  if (forced.move == kNoCell) {
    plies = defences(position_, moves);
    // In renju, the moves left out may lose faster than by the four-three: to a forbidden block.
    if (plies == 0 || position_.ply() + plies > last_ply_) {
      plies = 0;
      moves.clear();
      position_.add_moves(moves, Scope::kBoard);
      if (moves.empty()) return {};
    }
  } else if (plies == 0) {
    for (const Cell block : forced.blocks()) moves.add(block);
  }

  std::vector<Cell> ordered(moves.begin(), moves.end());
  std::ranges::stable_sort(ordered, {}, defence_order(position_));
  std::vector<std::int32_t> replies;
  for (const Cell move : ordered) {
    position_.make(move);
    position_.scan();
    const std::optional<int> step = attack();
    position_.unmake();
    if (!step) return {};
    replies.insert(replies.end(), {position_.variant().index(move), *step});
    plies = std::max(plies, 1 + steps_[*step + 1]);
  }
  return add_step(after, plies + (after == kNoCell ? 0 : 1), replies);
}

int ProofWriter::add_step(Cell move, int plies, const std::vector<std::int32_t>& replies) {
  const auto offset = static_cast<int>(steps_.size());
  const int index = move == kNoCell ? -1 : position_.variant().index(move);
  steps_.insert(steps_.end(), {index, plies, static_cast<int>(replies.size() / 2)});
  steps_.insert(steps_.end(), replies.begin(), replies.end());
  return offset;
}

}  // namespace pyengine
