#include "solver/mate_search.hpp"

#include <algorithm>
#include <bit>

namespace pyengine {
namespace {

constexpr Key kMateSalt = mix(0x3A7E);

// A line's weight in the order of moves, by the stones that it lacks.
constexpr std::array<int, kMaxConnect + 1> kForOwnLine{0, 0, 400, 40, 4, 1, 1};
constexpr std::array<int, kMaxConnect + 1> kForTheirLine{0, 0, 100, 20, 2, 1, 1};

// The lower bit of each of `length` cells of a window, from `start` on.
constexpr Window cells_from(int start, int length) {
  return (kEachCell & ((Window{1} << (2 * length)) - 1)) << (2 * (kWindowCentre + start));
}

}  // namespace

MateSearch::MateSearch(Position& position, HashTable& table, std::function<bool()> may_go_on)
    : position_(position),
      table_(table),
      may_go_on_(std::move(may_go_on)),
      is_renju_(position.variant().rule() == Rule::kRenju) {
  position.variant().for_each_cell([&](Cell cell) { board_.add(cell); });
}

Cell MateSearch::find(int plies) {
  const Forced forced = judge(position_);
  if (forced.plies != 0) return forced.plies > 0 && forced.plies <= plies ? forced.move : kNoCell;
  if (plies < 3) return kNoCell;
  if (forced.move != kNoCell) return choose_block(forced, plies);
  if (plies == 3) return is_renju_ ? choose(plies) : kNoCell;

  const Key key = position_.key() ^ mix(kMateSalt + static_cast<Key>(plies));
  if (const HashEntry known = table_.probe(key, 0); known.bound == kExact) return known.move;
  const Cell move = choose(plies);
  if (!stopped_) table_.store(key, 0, {.move = move, .depth = plies * kPly, .bound = kExact});
  return move;
}

Cell MateSearch::find_shortest(int plies) {
  for (int within = 1; within <= plies; within += 2) {
    const Cell move = find(within);
    if (stopped_) break;
    if (move != kNoCell) return move;
  }
  return kNoCell;
}

Cell MateSearch::find_only(int plies) {
  MoveList moves;
  rank(Choice::kAny, plies, moves);
  Cell found = kNoCell;
  for (const Cell move : moves) {
    const bool is_five = position_.threats().at(move, position_.turn(), kWin);
    if (!is_five && (plies == 1 || !succeeds(move, plies))) continue;
    if (found != kNoCell) return kNoCell;
    found = move;
  }
  return stopped_ ? kNoCell : found;
}

bool MateSearch::loses(int plies) {
  const Forced forced = judge(position_);
  if (forced.plies != 0) return forced.plies < 0;
  if (plies < 4 || position_.has_no_move()) return false;
  if (forced.move != kNoCell) return choose_block(forced, plies) == kNoCell;
  if (plies == 4 && !is_renju_ && !position_.threats().any(!position_.turn(), kUnstoppable)) {
    return false;
  }
  return choose(plies) == kNoCell;
}

Cell MateSearch::choose(int plies) {
  stopped_ = stopped_ || !may_go_on_();
  MoveList moves;
  const Choice choice = narrow(plies, moves);
  const Cell killer = killers_[position_.ply()];
  const bool is_allowed = choice == Choice::kListed ? moves.contains(killer)
                                                    : position_.empty().contains(killer) &&
                                                          !position_.is_forbidden(killer);
  if (is_allowed && succeeds(killer, plies)) return killer;
  if (choice != Choice::kListed || (moves.size() > 1 && plies > 5)) rank(choice, plies, moves);
  for (const Cell move : moves) {
    if (move != killer && succeeds(move, plies)) return killers_[position_.ply()] = move;
  }
  return kNoCell;
}

Cell MateSearch::choose_block(const Forced& forced, int plies) {
  for (const Cell block : forced.blocks()) {
    if (succeeds(block, plies)) return block;
  }
  return kNoCell;
}

bool MateSearch::succeeds(Cell move, int plies) {
  stopped_ = stopped_ || position_.ply() == kMaxPly;
  if (stopped_) return false;
  position_.make(move);
  position_.scan();
  const bool success = plies % 2 == 1 ? loses(plies - 1) : find(plies - 1) == kNoCell;
  position_.unmake();
  return success;
}

MateSearch::Choice MateSearch::narrow(int plies, MoveList& moves) const {
  const Threats& threats = position_.threats();
  const Color us = position_.turn();
  const auto list = [&](Threat threat) {
    threats.for_each(us, threat, [&](Cell cell) { moves.add(cell); });
    return Choice::kListed;
  };
  if (plies == 3) return list(kFour);
  // The attacker must not lose at all, and the defender not within the plies that are left.
  const int plies_to_loss = defences(position_, moves);
  if (plies_to_loss != 0 && (plies % 2 == 1 || plies_to_loss <= plies)) return Choice::kListed;
  moves.clear();
  if (plies != 5 || (is_renju_ && may_win_by_fouls())) {
    return is_renju_ ? Choice::kAny : Choice::kUseful;
  }
  // No win in two moves is on the board, so this move has to bring one about. A new threat on one
  // line is stopped by a stone at the end of its run, unless it can be joined with an older four.
  return is_renju_ || threats.any(us, kFour) ? Choice::kAttacking : list(kDouble);
}

// Renju: might a win in two moves come about with no new stone in the mover's lines?
bool MateSearch::may_win_by_fouls() const {
  const Threats& threats = position_.threats();
  if (position_.turn() == kBlack) {
    return std::any_of(threats.fouls().begin(), threats.fouls().end(),
                       [&](Cell cell) { return position_.makes_four(cell, kBlack); });
  }
  const auto may_trap = [&](Cell four) {
    const Cell block = block_of(position_, four, kWhite);
    for (int direction = 0; direction < kDirections; ++direction) {
      if (position_.line_has(block, direction, kBlack, kLineThreat)) return true;
    }
    return false;
  };
  return position_.may_run_out(kBlack) || threats.find(kWhite, kFour, may_trap) != kNoCell;
}

void MateSearch::rank(Choice choice, int plies, MoveList& moves) {
  const Color us = position_.turn();
  const int our_moves = (plies + 1) / 2;
  weigh_lines(us, our_moves);
  if (choice != Choice::kAttacking) weigh_lines(!us, plies / 2);

  // With moves enough for a whole line, no point is idle.
  if (choice == Choice::kAny ||
      (choice != Choice::kListed && our_moves >= position_.variant().connect())) {
    position_.add_moves(moves, Scope::kBoard);
  } else if (choice != Choice::kListed) {
    for (const Cell cell : weighed_) {
      if (!position_.is_forbidden(cell)) moves.add(cell);
    }
    if (choice == Choice::kUseful) add_idle_move(moves);
  }

  std::array<int, MoveList::kCapacity> keys;  // NOLINT(*-member-init)
  const auto end = std::transform(moves.begin(), moves.end(), keys.begin(),
                                  [&](Cell cell) { return weights_[cell] << kCellBits | cell; });
  std::sort(keys.begin(), end, std::greater{});
  moves.clear();
  std::for_each(keys.begin(), end, [&](int key) { moves.add(key & kCellMask); });
  for (const Cell cell : weighed_) weights_[cell] = 0;
  weighed_.clear();
}

void MateSearch::add_idle_move(MoveList& moves) const {
  for (int word = 0; word < position_.variant().words(); ++word) {
    for (std::uint64_t cells = position_.empty().words[word]; cells != 0; cells &= cells - 1) {
      const Cell cell = 64 * word + std::countr_zero(cells);
      if (weights_[cell] != 0) continue;
      moves.add(cell);
      return;
    }
  }
}

void MateSearch::weigh_lines(Color color, int moves_left) {
  for (int word = 0; word < position_.variant().words(); ++word) {
    for_each_bit(board_.words[word] & ~position_.empty().words[word], 64 * word, [&](Cell stone) {
      if (!position_.lines().holds(stone, color)) return;
      for (int direction = 0; direction < kDirections; ++direction) {
        weigh_line(stone, direction, color, moves_left);
      }
    });
  }
}

// Weighs the empty cells of each line that `color` can fill in time, and whose first stone this is.
void MateSearch::weigh_line(Cell stone, int direction, Color color, int moves_left) {
  const Variant& variant = position_.variant();
  const int length = variant.connect();
  const Window window = position_.lines().window(stone, direction);
  const Window obstacles = (window >> !color) & kEachCell;
  const Window own = (window >> color) & kEachCell & ~obstacles;
  // A stone just beyond a line's end can make an overline of it, or shut it in.
  const int margin = variant.rule() == Rule::kFreestyle ? 0 : 1;
  const auto& weights = color == position_.turn() ? kForOwnLine : kForTheirLine;
  for (int start = 0; start > -length && (start == 0 || content(window, start) == 0); --start) {
    const int lacking = length - std::popcount(own & cells_from(start, length));
    if (lacking > moves_left) return;
    if ((obstacles & cells_from(start, length)) != 0) continue;
    for (int offset = start - margin; offset < start + length + margin; ++offset) {
      if (content(window, offset) != 0) continue;
      const Cell cell = stone + offset * variant.step(direction);
      if (weights_[cell] == 0) weighed_.add(cell);
      weights_[cell] += 1 + (offset >= start && offset < start + length ? weights[lacking] : 0);
    }
  }
}

}  // namespace pyengine
