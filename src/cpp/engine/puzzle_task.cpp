#include "engine/puzzle_task.hpp"

#include <algorithm>
#include <cassert>

#include "solver/mate_search.hpp"
#include "solver/proof_writer.hpp"

namespace pyengine {
namespace {

// One side is strong enough to play naturally, and to see most short wins. The other is weaker, and
// more so as games go by with no puzzle, since on a small board two good players draw.
constexpr int kStrongerLevel = 7;
constexpr int kWeakestLevel = 2;
constexpr int kGamesPerLevel = 20;
constexpr int kOpeningPlies = 6;
constexpr int kOpeningTemperature = 60;
constexpr int kLongestPuzzleGame = 120;
// A position that is harder than this to be sure of is passed over.
constexpr std::uint64_t kNodesPerCandidate = 2'000'000;
constexpr std::uint64_t kNodesPerGlance = 512;  // at the clock
constexpr std::size_t kPuzzleMegabytes = 4;

}  // namespace

struct PuzzleTask::Tools {
  Engine engine{1, kPuzzleMegabytes};
  Position position;
  HashTable table{kPuzzleMegabytes};
};

PuzzleTask::PuzzleTask(std::shared_ptr<const Settings> settings, Board start, int moves,
                       std::uint64_t seed, const Limits& limits)
    : settings_(std::move(settings)),
      start_(std::move(start)),
      board_(start_),
      plies_(2 * moves - 1),
      seed_(seed),
      clock_(limits, start_.empty_cells()) {
  assert(moves >= 1 && moves <= kMostMoves);
}

void PuzzleTask::work() {
  const auto tools = std::make_unique<Tools>();
  tools->table.make_room(plies_ > kMateAtAGlance ? kNodesPerCandidate : 0);
  for (int game = 0; game < kMostGames && may_go_on(); ++game) {
    // A lone five is left only by a player who misses a four.
    const int weaker = plies_ == 1 ? 0 : kStrongerLevel - 1 - game / kGamesPerLevel;
    if (play_game(*tools, std::max(weaker, kWeakestLevel))) result_.stopped_by = StoppedBy::kMate;
  }
  if (may_go_on()) result_.stopped_by = StoppedBy::kExhausted;
  result_.seconds = clock_.elapsed();
}

bool PuzzleTask::play_game(Tools& tools, int weaker_level) {
  board_ = start_;
  tools.engine.new_game();
  Request request;
  request.seed = seed_ = mix(seed_);
  const Color stronger = seed_ % 2 == 0 ? kBlack : kWhite;
  for (int ply = 0; ply < kLongestPuzzleGame && board_.state() == State::kPlaying; ++ply) {
    if (!may_go_on()) return false;
    request.level = board_.turn() == stronger ? kStrongerLevel : weaker_level;
    request.temperature = ply < kOpeningPlies ? kOpeningTemperature : 0;
    const Report report = tools.engine.search(board_, settings_, request);
    result_.nodes += report.nodes;
    const Line& best = report.lines[0];
    if (best.score == mate_score(0, plies_) && try_position(tools)) return true;
    board_.push(board_.variant().x(best.moves[0]), board_.variant().y(best.moves[0]));
  }
  return false;
}

bool PuzzleTask::try_position(Tools& tools) {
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
