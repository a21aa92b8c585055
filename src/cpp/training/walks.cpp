#include "training/walks.hpp"

#include <cmath>

#include "search/root.hpp"
#include "search/root_moves.hpp"

namespace pyengine {
namespace {

constexpr std::size_t kLongestWalk = 24;
constexpr int kDeepestLabel = 12;
constexpr int kDecidedScore = 650;  // a search cuts such a position off
constexpr int kAheadScore = 120;    // a side that is ahead tries only its first move
constexpr double kWalkTemperature = 1.4;

}  // namespace

Walk Walker::walk(Board board, std::uint64_t seed) {
  workspace_.table.make_room(kLongestWalk * nodes_);
  workspace_.clear();
  Searcher& searcher = workspace_.searcher(0);
  Walk walk;
  while (board.state() == State::kPlaying && walk.played.size() < kLongestWalk) {
    searcher.reset(board, settings_);
    const Forced forced = judge(searcher.position());
    if (forced.plies != 0) break;
    Root root(searcher, {});
    const bool has_choice = forced.move == kNoCell || forced.other != kNoCell;
    do {
      root.deepen(root.depth() + 1);
    } while (has_choice && searcher.nodes() < nodes_ && root.depth() < kDeepestLabel &&
             !is_mate(root.lines()[0].score));
    const Line& line = root.lines()[0];
    const bool strays = forced.move == kNoCell && (walk.played.empty() || line.score < kAheadScore);
    const Cell move = strays ? likely_move(seed = mix(seed + 1)) : line.moves[0];
    walk.played.push_back(move);
    walk.best.push_back(line.moves[0]);
    walk.scores.push_back(line.score);
    if (std::abs(line.score) > kDecidedScore) break;
    board.push(board.variant().x(move), board.variant().y(move));
  }
  return walk;
}

// Draws a move by the policy, made a little flatter.
Cell Walker::likely_move(std::uint64_t roll) {
  Searcher& searcher = workspace_.searcher(0);
  MoveList moves;
  const bool threatened = add_sensible_moves(searcher.position(), moves);
  MoveQueue queue = searcher.order(moves, threatened);
  Cell chosen = kNoCell;
  double total = 0;
  for (int tried = 0; tried < std::min(moves.size(), 16); ++tried) {
    const auto [move, surprise] = queue.next();
    const double odds = std::exp2(-surprise / (kScorePerBit * kWalkTemperature));
    total += odds;
    roll = mix(roll + 1);
    if (std::ldexp(static_cast<double>(roll), -64) * total <= odds) chosen = move;
  }
  return chosen;
}

}  // namespace pyengine
