#include "engine/appraiser.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "board/tactics.hpp"
#include "search/root_moves.hpp"

namespace pyengine {
namespace {

// judge() names one move: these are all that are as good, so that a policy is symmetric.
void add_forced_moves(const Position& position, const Forced& forced, MoveList& moves) {
  const Threats& threats = position.threats();
  const Color us = position.turn();
  const auto add = [&](Cell cell) {
    if (!position.is_forbidden(cell)) moves.add(cell);
  };
  if (forced.plies == 0) {
    for (const Cell block : forced.blocks()) add(block);
  } else if (forced.plies <= 1) {
    threats.for_each(forced.plies == 1 ? us : !us, kWin, add);
  } else if (forced.plies == 3) {
    threats.for_each(us, kUnstoppable, add);
  } else {
    threats.for_each(us, kDouble, [&](Cell cell) {
      const bool four = threats.at(cell, us, kFour);
      if (four ? four_three_wins(position, cell, us) : !threats.any(!us, kFour)) add(cell);
    });
  }
}

}  // namespace

int Appraiser::appraise(const Board& board, const Settings& settings, std::span<float> policy) {
  settings.require_evaluation(board.variant());
  position_.reset(board, settings.crop());
  evaluator_.reset(position_, settings);
  if (!policy.empty()) write_policy(policy);
  return value();
}

float Appraiser::win_probability(const Board& board, const Settings& settings,
                                 std::span<float> policy) {
  constexpr float kLogitsPerPoint = 1.0F / kPointsPerLogit;
  if (board.state() == State::kPlaying) {
    const auto points = static_cast<float>(appraise(board, settings, policy));
    return 1 / (1 + std::exp(-points * kLogitsPerPoint));
  }
  std::ranges::fill(policy, 0.0F);
  if (board.state() != State::kBlackWon && board.state() != State::kWhiteWon) return 0.5F;
  return (board.state() == State::kBlackWon) == (board.turn() == kBlack) ? 1 : 0;
}

void Appraiser::write_policy(std::span<float> policy) {
  MoveList moves;
  std::array<std::int32_t, MoveList::kCapacity> scores;
  const Forced forced = judge(position_);
  if (forced.move != kNoCell) add_forced_moves(position_, forced, moves);
  if (position_.stones() == 0) add_centre(position_, moves);
  if (moves.empty()) {
    add_sensible_moves(position_, moves);
    evaluator_.score_moves(position_, moves, scores.data());
  } else {
    std::fill_n(scores.begin(), moves.size(), 0);
  }

  const std::int32_t best = *std::max_element(scores.begin(), scores.begin() + moves.size());
  std::ranges::fill(policy, 0.0F);
  float total = 0;
  for (int i = 0; i < moves.size(); ++i) {
    const float odds = std::exp2(static_cast<float>(scores[i] - best) / kScorePerBit);
    policy[position_.variant().index(moves[i])] = odds;
    total += odds;
  }
  for (float& odds : policy) odds /= total;
}

// Plays the forced blocks first.
int Appraiser::value() {
  const Forced forced = judge(position_);
  if (forced.plies != 0) return forced.plies > 0 ? kMaxEval : -kMaxEval;
  if (position_.has_no_move()) return 0;
  if (forced.move == kNoCell || position_.ply() == kMaxPly) return evaluator_.value(position_);
  int best = -kMaxEval;
  for (const Cell block : forced.blocks()) {
    position_.make(block);
    position_.scan();
    best = std::max(best, -value());
    position_.unmake();
    if (position_.nodes() > kMaxPly) break;  // a contrived chain of choices could take for ever
  }
  return best;
}

}  // namespace pyengine
