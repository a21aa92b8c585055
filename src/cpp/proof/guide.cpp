#include "proof/guide.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "board/tactics.hpp"
#include "proof/defence.hpp"
#include "proof/library.hpp"

namespace pyengine {
namespace {

constexpr int kShortWinPlies = 5;

// One of a board's own symmetries, about its centre.
Cell mirrored(const Variant& variant, Cell cell, int symmetry) {
  const int right = variant.width() - 1;
  const int bottom = variant.height() - 1;
  const Offset doubled =
      Offset{2 * variant.x(cell) - right, 2 * variant.y(cell) - bottom}.turned(symmetry);
  return variant.cell((doubled.x + right) / 2, (doubled.y + bottom) / 2);
}

// The set-up stones, and then the moves as they were played.
std::vector<Cell> stones_in_order(const Board& board) {
  std::vector<Cell> stones;
  board.variant().for_each_cell([&](Cell cell) {
    if (!board.lines().is_empty(cell) && std::ranges::count(board.moves(), cell) == 0) {
      stones.push_back(cell);
    }
  });
  stones.insert(stones.end(), board.moves().begin(), board.moves().end());
  return stones;
}

// The stones that `board`, mirrored, has beyond those of `start`; nothing if it lacks any.
std::optional<std::array<std::vector<Cell>, 2>> stones_since(const Board& start, const Board& board,
                                                             int symmetry) {
  std::array<std::vector<Cell>, 2> stones;
  int shared = 0;
  const Variant& variant = board.variant();
  for (const Cell cell : stones_in_order(board)) {
    const Color color = board.lines().holds(cell, kBlack) ? kBlack : kWhite;
    const Cell image = mirrored(variant, cell, symmetry);
    if (start.lines().holds(image, color)) {
      ++shared;
    } else {
      stones[color].push_back(image);
    }
  }
  if (shared != variant.area() - start.empty_cells()) return {};
  return stones;
}

}  // namespace

// A search for an order in which a game's stones follow a claim.
struct Guide::OrderSearch {
  std::array<std::vector<Cell>, 2> stones;
  int plies = 0;  // how many there are
  int symmetry = 0;
  int shuffled = 0;                   // so many of each side's first stones may come in any order
  int moves_left = 0;                 // for trying such orders
  std::unordered_map<Key, int> seen;  // the fewest plies with which each place was reached
  std::optional<Place> best;
  int best_symmetry = 0;

  // Those that the side to move may play next.
  [[nodiscard]] std::span<const Cell> choices(const Position& position) const {
    const std::span<const Cell> own = stones[position.turn()];
    const auto played = static_cast<std::size_t>(position.ply() / 2);
    if (played >= own.size()) return {};
    const auto loose = static_cast<std::size_t>(shuffled);
    return played < loose ? own.first(std::min(loose, own.size())) : own.subspan(played, 1);
  }
};

void Guide::set_up(const Board& board) {
  if (board.state() != State::kPlaying) throw std::invalid_argument("its game is over");
  if (!position_) position_ = std::make_unique<Position>();
  position_->reset(board, Crop{});
}

void Guide::make(Cell cell) {
  if (position_->ply() == kMaxPly) throw std::invalid_argument("its game is too long to follow");
  position_->make(cell);
  position_->scan();
}

Cell Guide::cell_of(const Place& place, Offset offset) const {
  const Claim& claim = certificate_.claims()[place.claim];
  return offset.turned(place.symmetry).from(claim.origin, claim.board.variant());
}

Place Guide::checked(const Place& place) const {
  if (place.move == kNoCell || !position_->empty().contains(place.move) ||
      position_->is_forbidden(place.move) || place.plies < 1) {
    throw std::invalid_argument("it does not fit its position");
  }
  return place;
}

Place Guide::start(int claim) {
  const Claim& about = certificate_.claims().at(claim);
  set_up(about.board);
  Place place{.claim = claim, .step = about.cases.empty() ? about.step : kNoLink};
  place.plies = about.plies;
  if (about.board.turn() != about.winner) return place;
  if (const Forced five = judge(*position_); five.plies == 1) {
    place.move = five.move;
    place.plies = 1;
    return place;
  }
  place.move = cell_of(place, certificate_.entry(about.step, false).move);
  return checked(place);
}

std::vector<Case> Guide::listed(const Place& place) const {
  if (place.step == kNoLink) return certificate_.claims()[place.claim].cases;
  const Certificate::Entry entry = certificate_.entry(place.step);
  std::vector<Case> cases;
  cases.reserve(entry.answers.size() + 1);
  for (const auto& [offset, step] : entry.answers) {
    const Cell reply = cell_of(place, offset);
    if (reply != kNoCell) cases.push_back({reply, place.symmetry, step});
  }
  cases.push_back({kNoCell, place.symmetry, entry.otherwise});
  return cases;
}

// position_ is the one after the reply.
Place Guide::after(const Place& place, Cell reply) const {
  const Threats& threats = position_->threats();
  const Color winner = position_->turn();
  Place stays = place;
  stays.plies -= place.move == kNoCell ? 1 : 2;
  if (threats.any(winner, kWin)) {
    stays.move = threats.first(winner, kWin);
    stays.plies = 1;
    return stays;
  }
  Place next = stays;
  next.move = kNoCell;
  for (const Case& each : listed(place)) {
    if (each.reply != reply && each.reply != kNoCell) continue;
    if (each.step == kNoLink) break;
    const Certificate::Entry entry = certificate_.entry(each.step, false);
    next.step = each.step;
    next.symmetry = each.symmetry;
    next.move = cell_of(next, entry.move);
    next.plies = std::min(next.plies, entry.plies);
    break;
  }
  stays.move = position_->variant().is_caro() ? kNoCell : threats.first(!winner, kWin);
  return checked(stays.move == kNoCell || stays.move == next.move ? next : stays);
}

Place Guide::after(const Place& place, const Board& board, Cell reply) {
  set_up(board);
  return after(place, reply);
}

std::vector<std::pair<Cell, int>> Guide::defences(const Place& place, const Board& board) {
  set_up(board);
  std::vector<std::pair<Cell, int>> found;
  if (place.plies == 1) return found;
  if (place.move != kNoCell) make(place.move);
  if (judge(*position_).plies == 1) throw std::invalid_argument("it lets the loser win");
  const std::vector<Case> cases = listed(place);
  MoveList replies;
  position_->add_moves(replies, Scope::kBoard);
  for (const Cell reply : replies) {
    const bool four = position_->threats().at(reply, position_->turn(), kFour);
    const bool block = position_->threats().any(!position_->turn(), kWin);
    make(reply);
    const int plies = after(place, reply).plies;
    position_->unmake();
    const bool named = four || block || std::ranges::count(cases, reply, &Case::reply) != 0;
    if (plies > (named ? 1 : kShortWinPlies)) found.emplace_back(reply, plies);
  }
  return found;
}

// By the plies that the steps claim, and so without a look at fours that are not listed.
Cell Guide::longest_defence(const Place& place) const {
  Cell best = kNoCell;
  if (!position_->threats().any(!position_->turn(), kWin)) {
    const auto order = defence_order(*position_);
    std::pair<int, int> longest;
    for (const Case& each : listed(place)) {
      const Cell reply = each.reply;
      if (reply == kNoCell || !position_->empty().contains(reply)) continue;
      const std::pair rank(certificate_.entry(each.step, false).plies, -order(reply));
      if (rank <= longest || position_->is_forbidden(reply)) continue;
      best = reply;
      longest = rank;
    }
  }
  if (best == kNoCell) best = natural_defence(*position_);
  if (best == kNoCell) throw std::invalid_argument("it ends in a draw");
  return best;
}

std::vector<Cell> Guide::play_out(Place place) {
  std::vector<Cell> moves;
  for (;;) {
    if (place.move != kNoCell) {
      moves.push_back(place.move);
      if (position_->threats().at(place.move, position_->turn(), kWin)) return moves;
      make(place.move);
    }
    if (judge(*position_).plies == 1) throw std::invalid_argument("it lets the loser win");
    moves.push_back(longest_defence(place));
    make(moves.back());
    place = after(place, moves.back());
  }
}

std::vector<Cell> Guide::line(const Place& place, const Board& board) {
  set_up(board);
  return play_out(place);
}

std::string Guide::extract(const Place& place, const Board& board) const {
  const Claim& whole = certificate_.claims()[place.claim];
  const Variant& variant = board.variant();
  Claim claim{.board = board, .winner = whole.winner, .origin = whole.origin, .plies = place.plies};
  Library library;
  Step table = kNoStep;
  if (place.plies > 1 && place.step == kNoLink) {
    claim.cases = library.take(certificate_, whole).cases;
  } else if (place.plies > 1) {
    table = library.take(certificate_, place.step,
                         [&](Offset at) { return at.turned(place.symmetry); });
  }
  const Cell move = place.move == kNoCell ? claim.origin : place.move;
  claim.step = library.with_move(table, Offset::between(claim.origin, move, variant), place.plies);
  return library.write({claim});
}

void Guide::find_order_in_all_claims(const Board& board, OrderSearch& state) {
  const Variant& variant = board.variant();
  for (int claim = 0; claim < std::ssize(certificate_.claims()); ++claim) {
    const Claim& about = certificate_.claims()[claim];
    if (board.lines().blocked_cells() != 0 || about.board.lines().blocked_cells() != 0) continue;
    if (about.plane.square != 0) continue;
    if (about.board.variant() != variant || about.winner != board.turn()) continue;
    const Place first = start(claim);
    state.plies = about.board.empty_cells() - board.empty_cells();
    if (state.plies >= std::min(about.plies, kMaxPly)) continue;
    const int symmetries = variant.width() == variant.height() ? 8 : 4;
    for (state.symmetry = 0; state.symmetry < symmetries; ++state.symmetry) {
      auto stones = stones_since(about.board, board, state.symmetry);
      if (!stones) continue;
      state.stones = std::move(*stones);
      state.seen.clear();
      find_order(first, state);
    }
  }
}

// The game's own order comes first, and costs next to nothing. A game that entered the proof by
// a transposition is found by the same few shuffled stones at every later move.
std::optional<Guide::Advice> Guide::look_up(const Board& board, int effort) {
  const Variant& variant = board.variant();
  const int most_of_one_side = (variant.area() - board.empty_cells() + 1) / 2;
  OrderSearch state;
  state.moves_left = effort;
  for (;; state.shuffled += std::max(2, state.shuffled / 2)) {
    find_order_in_all_claims(board, state);
    if (state.best || state.moves_left < 0 || state.shuffled >= most_of_one_side) break;
  }
  if (!state.best) return {};

  std::array stones{board.lines().stones(kBlack), board.lines().stones(kWhite)};
  for (std::vector<int>& points : stones) {
    for (int& point : points) {
      point = variant.index(mirrored(variant, variant.cell_at(point), state.best_symmetry));
    }
  }
  Advice advice{.plies = state.best->plies,
                .line = line(*state.best, {variant, stones[kBlack], stones[kWhite], board.turn()})};
  for (Cell& cell : advice.line)
    cell = mirrored(variant, cell, inverse_symmetry(state.best_symmetry));
  return advice;
}

// position_ is the one before the place's move.
void Guide::find_order(const Place& place, OrderSearch& state) {
  if (position_->ply() >= state.plies) {
    const bool better = !state.best || place.plies < state.best->plies;
    if (position_->ply() > state.plies || place.move == kNoCell || !better) return;
    state.best = place;
    state.best_symmetry = state.symmetry;
    return;
  }
  const bool moves = place.move != kNoCell;
  const std::span<const Cell> ours = state.choices(*position_);
  if (moves && (place.plies == 1 || std::ranges::count(ours, place.move) == 0)) return;
  const Key key = position_->key() ^ mix(8 * static_cast<Key>(place.step) + place.symmetry);
  int& fewest = state.seen.try_emplace(key, place.plies + 1).first->second;
  if (fewest <= place.plies) return;
  fewest = place.plies;

  if (moves) make(place.move);
  for (const Cell reply : state.choices(*position_)) {
    if (!position_->empty().contains(reply) || position_->is_forbidden(reply)) continue;
    if (position_->ply() / 2 < state.shuffled && --state.moves_left < 0) break;
    make(reply);
    find_order(after(place, reply), state);
    position_->unmake();
  }
  if (moves) position_->unmake();
}

}  // namespace pyengine
