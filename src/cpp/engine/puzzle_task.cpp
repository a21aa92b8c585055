#include "engine/puzzle_task.hpp"

#include <algorithm>
#include <cassert>
#include <stdexcept>
#include <string>

#include "board/stable_key.hpp"
#include "solver/mate_search.hpp"
#include "solver/proof_writer.hpp"

namespace pyengine {
namespace {

// One side is strong enough to play naturally, and to see most short wins. The other is weaker, and
// more so as games go by with no puzzle, since on a small board two good players draw.
constexpr int kStrongerLevel = 7;
constexpr int kWeakestLevel = 2;
constexpr int kGamesPerLevel = 20;
constexpr int kMostGames = 1'000;  // with no new puzzle, before it gives up
constexpr int kOpeningPlies = 6;
constexpr int kOpeningTemperature = 60;
constexpr int kLongestPuzzleGame = 120;
// A position that is harder than this to be sure of is passed over.
constexpr std::uint64_t kNodesPerCandidate = 2'000'000;
constexpr std::uint64_t kNodesPerGlance = 512;  // at the clock
constexpr std::size_t kPuzzleMegabytes = 4;

std::string why_no_more(const PuzzleSeries& series) {
  using std::to_string;
  const Variant& variant = series.start.variant();
  return "games on " + to_string(variant.width()) + "x" + to_string(variant.height()) + " gave " +
         (series.keys.empty() ? "no" : to_string(series.keys.size())) + " wins in " +
         to_string(series.moves) +
         " with one first move: try a larger board, or another number of moves";
}

}  // namespace

struct PuzzleTask::Tools {
  Engine engine{1, kPuzzleMegabytes};
  Position position;
  HashTable table{kPuzzleMegabytes};
};

PuzzleTask::PuzzleTask(std::shared_ptr<PuzzleSeries> series, const Limits& limits)
    : series_(std::move(series)),
      board_(series_->start),
      plies_(2 * series_->moves - 1),
      clock_(limits, board_.empty_cells()) {
  assert(series_->moves >= 1 && series_->moves <= PuzzleSeries::kMostMoves);
}

void PuzzleTask::work() {
  const auto tools = std::make_unique<Tools>();
  tools->table.make_room(plies_ > kMateAtAGlance ? kNodesPerCandidate : 0);
  for (int game = 0; game < kMostGames && may_go_on(); ++game) {
    // A lone five is left only by a player who misses a four.
    const int weaker = plies_ == 1 ? 0 : kStrongerLevel - 1 - game / kGamesPerLevel;
    if (play_game(*tools, std::max(weaker, kWeakestLevel))) result_.stopped_by = StoppedBy::kMate;
  }
  if (may_go_on()) throw std::invalid_argument(why_no_more(*series_));
  result_.seconds = clock_.elapsed();
}

bool PuzzleTask::play_game(Tools& tools, int weaker_level) {
  board_ = series_->start;
  tools.engine.new_game();
  Request request;
  request.seed = series_->seed = mix(series_->seed);
  const Color stronger = request.seed % 2 == 0 ? kBlack : kWhite;
  for (int ply = 0; ply < kLongestPuzzleGame && board_.state() == State::kPlaying; ++ply) {
    if (!may_go_on()) return false;
    request.level = board_.turn() == stronger ? kStrongerLevel : weaker_level;
    request.temperature = ply < kOpeningPlies ? kOpeningTemperature : 0;
    const Report report = tools.engine.search(board_, series_->settings, request);
    result_.nodes += report.nodes;
    const Line& best = report.lines[0];
    if (best.score == mate_score(0, plies_) && try_position(tools)) return true;
    board_.push(board_.variant().x(best.moves[0]), board_.variant().y(best.moves[0]));
  }
  return false;
}

bool PuzzleTask::try_position(Tools& tools) {
  const std::uint64_t key = stable_key(board_, true);
  if (series_->keys.contains(key)) return false;
  Position& position = tools.position;
  position.reset(board_, Crop{});
  if (position.threats().any(!position.turn(), kWin)) return false;  // a forced move is no puzzle
  MateSearch search(position, tools.table, [&, next_glance = std::uint64_t{0}]() mutable {
    if (position.nodes() < next_glance) return true;
    next_glance = position.nodes() + kNodesPerGlance;
    return position.nodes() < kNodesPerCandidate && may_go_on();
  });
  const bool has_faster = search.find_shortest(plies_ - 2) != kNoCell;
  const Cell only = has_faster ? kNoCell : search.find_only(plies_);
  const auto oracle = [&] {
    return position.ply() == 0 ? only : search.find_shortest(plies_ - position.ply());
  };
  ProofWriter writer(position, tools.table, oracle, kPuzzleMegabytes << 20, false);
  const std::optional<int> first = only == kNoCell ? std::nullopt : writer.write(true);
  result_.nodes += position.nodes();
  if (!first || writer.steps()[*first + 1] != plies_) return false;
  series_->keys.insert(key);
  result_.verdict = Verdict::kWin;
  result_.steps = std::move(writer.steps());
  result_.first_step = *first;
  result_.plies = plies_;
  result_.is_shortest = true;
  return true;
}

bool PuzzleTask::may_go_on() {
  if (result_.stopped_by != StoppedBy::kRunning) return false;
  if (clock_.expired()) result_.stopped_by = StoppedBy::kTime;
  if (stop_flag()) result_.stopped_by = StoppedBy::kStop;
  return result_.stopped_by == StoppedBy::kRunning;
}

}  // namespace pyengine
