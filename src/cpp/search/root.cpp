#include "search/root.hpp"

#include <algorithm>

#include "board/tactics.hpp"
#include "search/levels.hpp"
#include "search/root_moves.hpp"

namespace pyengine {
namespace {

// From this score up, a search for a proof expects a mate, and gives its window no upper end.
constexpr int kNearlyWon = 600;

// Luck never turns a mate into anything else.
int with_luck(int score, int luck) { return is_mate(score) ? score : score + luck; }

}  // namespace

Root::Root(Searcher& searcher, const Request& request)
    : searcher_(searcher), request_(request), playing_(request.level != kAnalyse) {
  const RootMoves chosen = choose_root_moves(searcher, request);
  overlooks_ = chosen.overlooks;
  if (overlooks_) static_score_ = searcher.evaluate().value;
  if (request.multipv > 1) symmetries_ = symmetries_of(searcher.position());
  for (const auto& item : chosen.items) add(item);
  wanted_ = std::min(request.multipv, move_count());
  MoveList unused;
  may_widen_ = searcher.selective() && request.root_moves.empty() && !overlooks_ &&
               judge(searcher.position()).move == kNoCell &&
               defences(searcher.position(), unused) == 0;
}

int Root::place_of(Cell move) const {
  int place = 0;
  while (place < move_count() && moves_[place].item.move != move) ++place;
  return place;
}

void Root::add(const MoveQueue::Item& item) {
  for (const int symmetry : symmetries_) {
    const int twin = place_of(searcher_.position().variant().image(item.move, symmetry));
    if (twin != move_count()) {
      moves_[twin].mirrored.push_back(item.move);
      return;
    }
  }
  moves_.push_back({.item = item,
                    .line = {.score = 0, .moves = {item.move}},
                    .luck = luck_of(request_, searcher_.position(), item.move),
                    .mirrored = {}});
}

bool Root::deepen(int depth) {
  int found = 0;
  for (int covered = 0; found < wanted_ && covered < request_.multipv; ++found) {
    const int slot = found;
    try {
      aspire(slot, depth);
      if (!searcher_.aborted() && is_loss(moves_[slot].line.score) && widen()) aspire(slot, depth);
    } catch (const Interrupted&) {
      searcher_.abort();
    }
    if (searcher_.aborted()) {
      if (lines_.empty()) guess_lines();
      if (playing_) avoid_known_loss();
      return false;
    }
    covered += 1 + static_cast<int>(moves_[slot].mirrored.size());
  }
  std::stable_sort(
      moves_.begin(), moves_.begin() + found,
      [](const RootMove& a, const RootMove& b) { return a.line.score > b.line.score; });
  std::vector<Line> lines(static_cast<std::size_t>(found));
  for (int slot = 0; slot < found; ++slot) lines[slot] = moves_[slot].line;
  lines_ = std::move(lines);
  depth_ = depth;
  return true;
}

std::vector<Line> Root::reported_lines() const {
  const Variant& variant = searcher_.position().variant();
  std::vector<Line> all;
  for (const Line& line : lines_) {
    const Cell move = line.moves[0];
    // That the moves which occurred to a weak level lose does not mean that the position is lost.
    all.push_back(overlooks_ && is_loss(line.score) ? Line{.score = static_score_, .moves = {move}}
                                                    : line);
    for (const Cell twin : moves_[place_of(move)].mirrored) {
      const int symmetry = *std::ranges::find(symmetries_, twin,
                                              [&](int each) { return variant.image(move, each); });
      for (Cell& cell : all.emplace_back(line).moves) cell = variant.image(cell, symmetry);
    }
  }
  all.resize(std::min(all.size(), static_cast<std::size_t>(request_.multipv)));
  return all;
}

bool Root::one_survivor() const {
  return std::count_if(moves_.begin(), moves_.end(),
                       [](const RootMove& move) { return move.loss == kNoValue; }) == 1;
}

bool Root::suffices(int score) const {
  return request_.proving && is_win(score) && score < mate_score(0, kShortMate);
}

// Policy pruning. Where moves are ranked or drawn by their scores, each of them needs one. Depth 1
// tries them all, since the transposition table may know that an unlikely one wins.
bool Root::may_skip(const RootMove& move, int depth) const {
  return searcher_.selective() && depth > kPly && wanted_ == 1 && move.luck == 0 &&
         request_.root_moves.empty() &&
         move.item.surprise > root_surprise_limit(searcher_.tunables(), depth);
}

// The aspiration loop for the PV numbered `slot`: finds the best of the moves from there on. The
// window starts narrow, around the last iteration's score, and widens after a fail low or high.
void Root::aspire(int slot, int depth) {
  const int guess = with_luck(moves_[slot].line.score, moves_[slot].luck);
  int width = searcher_.tunables().window + std::abs(guess) / 16;
  const bool narrow = searcher_.selective() && depth >= 4 && !is_mate(guess);
  int alpha = narrow ? guess - width : -kInfinite;
  const bool expects_win = request_.proving && guess >= kNearlyWon;
  int beta = narrow && !expects_win ? guess + width : kInfinite;
  for (;; width *= 2) {
    const int score = search(slot, alpha, beta, depth);
    if (searcher_.aborted() || (score > alpha && score < beta) || suffices(score)) return;
    const bool far = is_mate(score) || width > kMaxEval / 8;
    if (score <= alpha) {
      alpha = far ? -kInfinite : score - width;
    } else {
      beta = far ? kInfinite : score + width;
    }
  }
}

// Searches the moves from `slot` on, and moves the best one to `slot`, unless all fail low.
int Root::search(int slot, int alpha, int beta, int depth) {
  Position& position = searcher_.position();
  Node node{.alpha = alpha, .beta = beta, .depth = depth * kPly, .improving = true, .hash = {}};
  int best = -kInfinite;
  for (int i = slot; i < move_count() && node.alpha < beta && !suffices(best); ++i) {
    RootMove& root_move = moves_[i];
    const auto [move, surprise] = root_move.item;
    if (root_move.loss != kNoValue && root_move.loss <= node.alpha) {
      best = std::max(best, root_move.loss);
      continue;
    }
    if (!is_mate(best) && may_skip(root_move, node.depth)) continue;
    const int number = best == -kInfinite ? 1 : i - slot + 1;
    int reduce = 0;
    if (searcher_.selective() && number > 1) {
      reduce = std::max(0, reduction(searcher_.tunables(), node, true, number, surprise, false));
    }
    const bool five = position.threats().at(move, position.turn(), kWin);
    Node own = node;  // the window for the move's own score, without its luck
    own.alpha = with_luck(node.alpha, -root_move.luck);
    own.beta = with_luck(beta, -root_move.luck);
    const int found =
        five ? kMate - 1 : searcher_.try_move<true>(own, move, number, node.depth - kPly, reduce);
    if (searcher_.aborted()) return 0;
    const int score = with_luck(found, root_move.luck);
    if (is_loss(score) && score < beta && searcher_.selective()) root_move.loss = score;
    best = std::max(best, score);
    if (score <= node.alpha) {
      note_fail_low(move, found);
      continue;
    }

    node.alpha = score;
    root_move.line = {.score = found, .moves = searcher_.line_after(move, found)};
    root_move.item.surprise = std::min(surprise, kScorePerBit);
    // Keep the new best move, in case a limit ends this iteration. When playing, a move that failed
    // high will do; an analysis reports only exact scores.
    const bool usable = score < beta ? !is_loss(score) : playing_;
    if (wanted_ == 1 && usable && !lines_.empty()) lines_[0] = root_move.line;
    std::rotate(moves_.begin() + slot, moves_.begin() + i, moves_.begin() + i + 1);
  }
  return best;
}

// If a limit ends the iteration, a move that is played reports the bound that it last failed at.
// Were that only done for a fail high, the scores would flatter the mover.
void Root::note_fail_low(Cell move, int bound) {
  if (!playing_ || wanted_ != 1 || lines_.empty()) return;
  Line& line = lines_[0];
  if (line.moves[0] != move || is_mate(line.score) || is_mate(bound)) return;
  line.score = std::min(line.score, bound);
}

// Called when every move near the stones loses: adds the rest of the board. True if it added any.
bool Root::widen() {
  if (!may_widen_) return false;
  may_widen_ = false;
  MoveList outside;
  searcher_.position().add_moves(outside, Scope::kOutside);
  outside.keep_if([&](Cell cell) {
    return std::none_of(moves_.begin(), moves_.end(), [&](const RootMove& known) {
      return known.item.move == cell || std::ranges::count(known.mirrored, cell) != 0;
    });
  });
  MoveQueue queue = searcher_.order(outside, false);
  for (auto item = queue.next(); item.move != kNoCell; item = queue.next()) add(item);
  return !outside.empty();
}

// When not even depth 1 has finished: takes the moves in their present order, with the static
// evaluation as their score.
void Root::guess_lines() {
  const int score = searcher_.evaluate().value;
  for (int slot = 0; slot < wanted_; ++slot) {
    const Line& found = moves_[slot].line;
    lines_.push_back(is_win(found.score) ? found : Line{.score = score, .moves = {found.moves[0]}});
  }
}

// An aborted iteration may have proved that the best move loses, before it found another. If so,
// this picks the next move that is not known to lose.
void Root::avoid_known_loss() {
  if (is_loss(lines_[0].score) || moves_[place_of(lines_[0].moves[0])].loss == kNoValue) return;
  const auto other = std::find_if(moves_.begin(), moves_.end(),
                                  [](const RootMove& move) { return move.loss == kNoValue; });
  if (other != moves_.end()) lines_[0].moves = {other->item.move};
}

}  // namespace pyengine
