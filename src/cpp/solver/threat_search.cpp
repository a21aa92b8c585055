#include "solver/threat_search.hpp"

#include <bit>

#include "board/tactics.hpp"
#include "search/fours.hpp"
#include "search/ordering.hpp"

namespace pyengine {
namespace {

constexpr int kFirstAllowance = 192;
constexpr int kAllowanceStep = 96;
constexpr int kMostAllowance = 1'280;
constexpr int kThreatCost = 24;  // for each move, however natural
constexpr int kBranchCost = 48;  // for each doubling of the defences, which makes the proof larger
constexpr int kSureValue = 1'000;  // below this, a position's value costs allowance
constexpr int kValueCost = 24;     // for each 64 points
constexpr std::size_t kFirstSlots = 1 << 15;
constexpr std::size_t kGrowth = 8;

using MoveScores = std::array<std::int32_t, MoveList::kCapacity>;

}  // namespace

ThreatSearch::ThreatSearch(Position& position, Evaluator& evaluator, std::size_t bytes)
    : position_(position),
      evaluator_(evaluator),
      most_slots_(std::bit_floor(bytes / sizeof(Slot))),
      slots_(std::min(kFirstSlots, most_slots_)) {}

// Clearing a large table takes longer than most proofs, so it starts small. Growing empties it.
void ThreatSearch::make_room() {
  if (filled_ < slots_.size() / 2 || slots_.size() == most_slots_) return;
  slots_ = ZeroedArray<Slot>(std::min(kGrowth * slots_.size(), most_slots_));
  filled_ = 0;
}

ThreatSearch::Slot& ThreatSearch::slot(Key key) {
  Slot& slot = slots_[key & (slots_.size() - 1)];
  const auto check = static_cast<std::uint32_t>(key >> 32) | 1;
  if (slot.check == check) return slot;
  ++filled_;
  return slot = {.check = check};
}

Cell ThreatSearch::find(std::uint64_t nodes) {
  if (const Forced quick = short_win(position_); quick.plies > 0) return quick.move;
  make_room();
  end_ = position_.nodes() + nodes;
  for (int allowance = kFirstAllowance; allowance <= kMostAllowance && position_.nodes() < end_;
       allowance += kAllowanceStep) {
    if (!attack(allowance)) continue;
    // A slot keeps only part of a key, so the move may be that of another position.
    const Cell move = slot(position_.key()).move;
    return move != kNoCell && position_.empty().contains(move) ? move : kNoCell;
  }
  return kNoCell;
}

template <bool kAttacks>
bool ThreatSearch::wins_after(Cell move, int allowance) {
  position_.make(move);
  position_.scan();
  const bool wins = kAttacks ? defend(allowance) : attack(allowance);
  position_.unmake();
  return wins;
}

bool ThreatSearch::attack(int allowance) {
  const Forced forced = short_win(position_);
  if (forced.plies != 0) return forced.plies > 0;
  if (position_.ply() + 2 >= kMaxPly) return false;
  if (forced.move != kNoCell) return wins_after<true>(forced.move, allowance);

  const Slot known = slot(position_.key());
  if (known.move != kNoCell) return true;
  if (known.failed >= std::max(allowance, 0) || position_.nodes() >= end_) return false;
  Cell move = known.failed < 0 ? try_fours() : kNoCell;
  if (move == kNoCell) move = try_threats(allowance);
  Slot& result = slot(position_.key());
  result.move = static_cast<std::int16_t>(move);
  if (position_.nodes() < end_) result.failed = static_cast<std::int16_t>(std::max(allowance, 0));
  return move != kNoCell;
}

Cell ThreatSearch::try_fours() {
  if (!position_.threats().any(position_.turn(), kFour)) return kNoCell;
  FoursSearch fours(position_);
  const Cell move = fours.find().move;
  for (const auto& step : fours.steps()) slot(step.key).move = static_cast<std::int16_t>(step.move);
  return move;
}

Cell ThreatSearch::try_threats(int allowance) {
  const int doubt = std::max(0, kSureValue - evaluator_.value(position_)) * kValueCost / 64;
  if (allowance < doubt + kThreatCost) return kNoCell;
  MoveList moves;
  candidates(position_, moves);
  if (moves.empty()) return kNoCell;
  MoveScores scores;
  evaluator_.score_moves(position_, moves, scores.data());
  MoveQueue queue(moves, scores.data());
  for (;;) {
    const auto [move, surprise] = queue.next();
    const int left = allowance - kThreatCost - std::max(surprise, 0);
    if (move == kNoCell || left < doubt) return kNoCell;
    if (wins_after<true>(move, left)) return move;
  }
}

bool ThreatSearch::defend(int allowance) {
  const Forced forced = judge(position_);
  if (forced.plies != 0) return forced.plies < 0;
  if (forced.move != kNoCell) return wins_after<false>(forced.move, allowance);
  MoveList moves;
  if (defences(position_, moves) == 0) return false;
  if (moves.empty()) return true;
  allowance -= kBranchCost * log2_64(moves.size()) / 64;
  MoveScores scores;
  evaluator_.score_moves(position_, moves, scores.data());
  MoveQueue queue(moves, scores.data());
  for (Cell move = queue.next().move; move != kNoCell; move = queue.next().move) {
    if (!wins_after<false>(move, allowance)) return false;
  }
  return true;
}

}  // namespace pyengine
