#include "solver/exhaustive.hpp"

#include <algorithm>

#include "board/tactics.hpp"
#include "solver/pairing.hpp"

namespace pyengine {
namespace {

constexpr Key kExhaustiveSalt = mix(0xE8A);
constexpr int kExhaustivePairingSteps = 30;

// A line's weight in the order of moves.
constexpr LineWeights kForAttacker{256, 128, 64, 32, 16, 8, 4};
constexpr LineWeights kForDefender{64, 32, 16, 8, 4, 2, 1};

}  // namespace

Exhaustive::Exhaustive(Position& position, HashTable& table, std::function<bool()> may_go_on)
    : position_(position), table_(table), lines_(position), may_go_on_(std::move(may_go_on)) {
  position.variant().for_each_cell([&](Cell cell) {
    for (const Color color : {kBlack, kWhite}) {
      if (position.lines().holds(cell, color) || position.lines().is_blocked(cell))
        flip_keys(cell, color);
    }
  });
}

std::optional<Exhaustive::Answer> Exhaustive::ask(Color attacker) {
  attacker_ = attacker;
  stopped_ = false;
  const Forced forced = judge(position_);
  if (forced.plies != 0) {
    return Answer{.wins = (forced.plies > 0) == (position_.turn() == attacker),
                  .move = forced.move};
  }
  const Answer answer = expand(forced);
  return stopped_ ? std::nullopt : std::optional(answer);
}

bool Exhaustive::wins() {
  const Forced forced = judge(position_);
  if (forced.plies != 0) return (forced.plies > 0) == (position_.turn() == attacker_);
  if (position_.empty_cells() == 0 || is_blocked_for_good()) return false;
  if (const HashEntry known = table_.probe(key(), 0); known.bound == kExact) {
    return known.score != 0;
  }
  stopped_ = stopped_ || !may_go_on_();
  if (stopped_) return false;

  const std::uint64_t before = position_.nodes();
  const bool result = expand(forced).wins;
  // The table keeps its deepest entries, so the work done stands in for a depth.
  const int work = kPly * static_cast<int>(std::bit_width(position_.nodes() - before));
  if (!stopped_) table_.store(key(), 0, {.score = result ? 1 : 0, .depth = work, .bound = kExact});
  return result;
}

bool Exhaustive::wins_after(Cell move) {
  const Color us = position_.turn();
  position_.make(move);
  position_.scan();
  lines_.make(move, us);
  flip_keys(move, us);
  const bool result = wins();
  flip_keys(move, us);
  lines_.unmake();
  position_.unmake();
  return result;
}

Exhaustive::Answer Exhaustive::expand(const Forced& forced) {
  const bool attacking = position_.turn() == attacker_;
  if (forced.move != kNoCell) {
    const bool wins = wins_after(forced.move);
    if (wins == attacking || forced.other == kNoCell) return {.wins = wins, .move = forced.move};
    return {.wins = wins_after(forced.other), .move = forced.other};
  }
  const std::vector<Cell> moves = ordered_moves();
  if (moves.empty()) {  // every move loses; or renju forbids them all, which is a draw
    MoveList none;
    return {.wins = !attacking && defences(position_, none) != 0};
  }
  for (const Cell move : moves) {
    if (wins_after(move) == attacking || stopped_) return {.wins = attacking, .move = move};
  }
  return {.wins = !attacking};
}

std::vector<Cell> Exhaustive::ordered_moves() {
  MoveList moves;
  if (defences(position_, moves) == 0) {
    position_.add_moves(moves, Scope::kBoard);
    if (position_.variant().rule() == Rule::kFreestyle) {
      const LiveLines::Mask dominated = lines_.dominated();
      moves.keep_if([&](Cell cell) { return (dominated & lines_.bit(cell)) == 0; });
    }
  }
  std::array<int, LiveLines::kMostCells> weights{};
  weigh_cells(lines_.of(attacker_), kForAttacker, weights);
  weigh_cells(lines_.of(!attacker_), kForDefender, weights);
  std::vector<Cell> ordered(moves.begin(), moves.end());
  std::sort(ordered.begin(), ordered.end(), [&](Cell a, Cell b) {
    return std::pair(weights[lines_.number(a)], a) > std::pair(weights[lines_.number(b)], b);
  });
  return ordered;
}

bool Exhaustive::is_blocked_for_good() const {
  // Both proofs need a defender who may play any cell.
  if (position_.variant().has_fouls(!attacker_)) return lines_.are_gone(attacker_);
  const std::vector<LiveLines::Mask>& live = lines_.of(attacker_);
  if (are_too_light(live, position_.turn() == attacker_)) return true;
  if (live.size() >= LineSet::kCapacity) return false;
  LineSet lines;
  for (const LiveLines::Mask line : live) lines.add(line);
  int steps = kExhaustivePairingSteps;
  return find_pairing(lines, steps).has_value();
}

void Exhaustive::flip_keys(Cell cell, Color color) {
  for (int i = 0; i < Variant::kSymmetries; ++i) {
    keys_[i] ^= kStoneKeys[position_.variant().image(cell, i)][color];
  }
}

Key Exhaustive::key() const {
  const Key least = *std::min_element(keys_.begin(), keys_.end());
  return mix(least ^ (kExhaustiveSalt + Key{2} * attacker_ + position_.turn()));
}

}  // namespace pyengine
