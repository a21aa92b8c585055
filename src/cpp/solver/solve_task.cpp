#include "solver/solve_task.hpp"

#include <algorithm>
#include <numeric>

#include "proof/library.hpp"
#include "search/root.hpp"
#include "search/workspace.hpp"
#include "solver/all_fours.hpp"
#include "solver/blockade.hpp"
#include "solver/exhaustive.hpp"
#include "solver/mate_search.hpp"
#include "solver/proof_writer.hpp"
#include "solver/prover.hpp"
#include "solver/threat_search.hpp"

namespace pyengine {
namespace {

constexpr std::uint64_t kNodesPerLook = 256;
constexpr std::uint64_t kLeastBudget = 2'000;
constexpr std::uint64_t kNoBudget = UINT64_MAX / 2;
constexpr int kHeadStart = 6;  // depths for the engine alone, whose wins are the shortest

// The prover takes a turn if the engine's score is promising, and a longer one if it is convincing.
constexpr int kPromising = 250;
constexpr int kConvincing = 500;
constexpr std::uint64_t kZonesShare = 4;
constexpr std::uint64_t kBlockadeShare = 64;  // where it can prove a draw, it is far the quickest
constexpr std::uint64_t kThreatTurn = 3'000;  // for each turn of the search for threats
constexpr std::size_t kThreatBytes = 1 << 17;
constexpr std::uint64_t kZonesFrom = 12'000;  // nodes: most wins fall to the engine alone by then

// Nodes for finding a faster win than the one that is proved: see seek_faster().
constexpr std::uint64_t kFasterFoursNodes = 200'000;
constexpr std::uint64_t kFollowUpNodes = 10'000;
constexpr double kLeastAnalysisNodes = 20'000;
constexpr double kMostAnalysisNodes = 500'000;
constexpr double kAnalysisShare = 0.1;  // of the limit
constexpr int kQuickToRuleOut = 9;      // plies: a faster win than this needs no seeking
// Ruling out can take for ever, so where only a depth limits it, it has this many nodes.
constexpr std::uint64_t kMostNodesForShortest = 200'000'000;

// A mate is found sooner than by the search that plays best, if it follows fours further and takes
// less of the network's word.
constexpr Tunables kForMates{.block_cost = -14,
                             .extend_sharp = 0,
                             .razor_base = 100,
                             .count_worsening = 11,
                             .reduce_surprise = 6};

}  // namespace

SolveTask::SolveTask(std::shared_ptr<Workspace> workspace, const Settings& settings, Board board,
                     const Limits& limits, std::size_t proof_bytes, bool fours_only, bool shortest)
    : workspace_(std::move(workspace)),
      board_(std::move(board)),
      limits_(limits),
      clock_(limits, board_.empty_cells()),
      deepest_(limits.depth > 0 ? std::min(limits.depth, kMaxDepth) : kMaxDepth),
      proof_bytes_(proof_bytes),
      fours_only_(fours_only),
      shortest_(shortest) {
  if (shortest && limits.nodes == 0 && limits.time <= 0 && limits.clock < 0) {
    limits_.nodes = kMostNodesForShortest;
  }
  settings_.tunables = kForMates;
  settings_.patterns = settings.patterns;
  if (settings.evaluation != Evaluation::kPatterns) settings_.networks = settings.networks;
}

Searcher& SolveTask::searcher() const { return workspace_->searcher(0); }

SolveTask::~SolveTask() { finish(); }

void SolveTask::work() {
  try {
    const Watchdog::Watch watch(searcher().position().watchdog(), [this] {
      next_look_ = 0;
      return !may_go_on();
    });
    searcher().reset(board_, settings_);
    if (!fours_only_) {
      take_turns();
    } else if (!try_fours(kNoBudget) && !fours_can_win_) {
      result_.stopped_by = StoppedBy::kExhausted;
    }
    if (result_.plies != 0) {
      shorten();
    } else if (shortest_ && !fours_only_ && limits_.depth > 0 &&
               result_.stopped_by == StoppedBy::kDepth) {
      helpers_.join();
      result_.stopped_by = StoppedBy::kRunning;
      rule_out_faster();  // the engine's search may have pruned a win within that depth
      if (may_go_on()) result_.stopped_by = StoppedBy::kDepth;
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): may_go_on() has noted why
  } catch (const std::bad_alloc&) {
    result_.stopped_by = StoppedBy::kMemory;
  }
  if (result_.plies != 0) {
    result_.stopped_by = StoppedBy::kMate;
    result_.is_shortest |= result_.plies <= 4;  // only a five is faster, and none is ever missed
  }
  result_.nodes = nodes();
  helpers_.join();
  threats_.reset();
  prover_.reset();
  blockade_.reset();
  result_.seconds = clock_.elapsed();
  workspace_.reset();
}

void SolveTask::take_turns() {
  Request request;
  request.proving = true;
  Root root(searcher(), request);
  root.deepen(1);
  poll_while([this] { return may_go_on(); });
  for (std::uint64_t spent = 0;;) {
    const int score = root.lines()[0].score;
    if (is_mate(score)) {
      prove_line(root.lines()[0]);
      return;
    }
    if (root.depth() >= std::min(kHeadStart, deepest_)) {
      if (spent >= kLeastBudget) {
        helpers_.start(
            workspace_->searchers.size() - 1, [this](std::size_t index) { help(index); },
            [this] { return may_go_on(); });
      }
      const bool last = root.depth() == kMaxDepth || root.depth() > board_.empty_cells();
      if (try_others(score, std::max(spent, kLeastBudget), last)) return;
    }
    if (!may_go_on()) return;
    if (root.depth() == deepest_) {
      result_.stopped_by = StoppedBy::kDepth;
      return;
    }
    const std::uint64_t before = searcher().nodes();
    if (!root.deepen(root.depth() + 1)) return;
    spent += searcher().nodes() - before;
  }
}

void SolveTask::shorten() {
  helpers_.join();
  if (fours_only_) {
    shorten_fours();
  } else {
    if (!shortest_ || result_.plies > kQuickToRuleOut) seek_faster();
    if (shortest_) rule_out_faster();
  }
}

void SolveTask::shorten_fours() {
  const std::function<bool()> go_on = [this] { return may_go_on(); };
  AllFoursSearch search(searcher().position(), workspace_->table,
                        shortest_ ? go_on : allowance(kFasterFoursNodes));
  int plies = 3;
  while (plies < result_.plies && search.find(plies) == kNoCell && !search.stopped()) plies += 2;
  if (search.stopped()) return;
  if (plies < result_.plies) prove(true, [&] { return fours_win(plies); });
  result_.is_shortest = result_.plies <= plies;
}

// Tries each length in turn, so the first win that it finds is the shortest.
void SolveTask::rule_out_faster() {
  Position& position = searcher().position();
  workspace_->table.make_room(limits_.nodes == 0 ? UINT64_MAX : limits_.nodes / 4);
  MateSearch search(position, workspace_->table, [this] { return may_go_on(); });
  int plies = 1;
  for (; result_.plies == 0 || plies < result_.plies; ++plies) {
    const bool mover_wins = plies % 2 == 1;
    if (result_.verdict == (mover_wins ? Verdict::kLoss : Verdict::kWin)) continue;
    if (limits_.depth > 0 && plies > limits_.depth) return;
    const bool found = mover_wins ? search.find(plies) != kNoCell : search.loses(plies);
    if (search.stopped()) return;
    if (!found) continue;
    prove(mover_wins, [&] { return search.find_shortest(plies - position.ply()); }, plies);
    break;
  }
  result_.is_shortest = result_.plies == plies;
}

// The first win that is proved can be far from the fastest. The engine's search first goes on from
// what the proof has left in the hash table, which mends its slow lines. It then starts afresh, as
// an analysis with the default settings would, and so finds whatever a short one of those finds.
// The longer the limit, the longer that analysis.
void SolveTask::seek_faster() {
  while (try_faster(kFollowUpNodes)) {
  }
  if (result_.plies <= kMateAtAGlance) return;
  double limit = clock_.deadline() * kNodesPerSecond;
  if (limits_.nodes != 0) limit = std::min(limit, static_cast<double>(limits_.nodes));
  const auto budget = static_cast<std::uint64_t>(
      std::clamp(kAnalysisShare * limit, kLeastAnalysisNodes, kMostAnalysisNodes));
  workspace_->clear();
  workspace_->table.make_room(budget);
  settings_.tunables = {};
  try_faster(budget);
}

// True if it proved a faster win.
bool SolveTask::try_faster(std::uint64_t budget) {
  const int known = result_.plies;
  if (known <= 3 || !may_go_on()) return false;
  restart_search(allowance(budget));
  Root root(searcher(), Request{});
  int plies = known;
  for (bool deeper = true; deeper;) {
    deeper = root.deepen(root.depth() + 1) && root.depth() < deepest_;
    plies = std::min(known, kMate - std::abs(root.lines()[0].score));
    if (plies <= kMateAtAGlance && root.depth() >= plies) break;
  }
  if (plies == known) return false;
  restart_search([this] { return may_go_on(); });
  prove_line(root.lines()[0]);
  return result_.plies < known;
}

// Holds for `budget` nodes, but at most half of what is left of the limits, so that a win that is
// found can still be written down.
std::function<bool()> SolveTask::allowance(std::uint64_t budget) {
  std::uint64_t last_node = nodes() + budget;
  if (limits_.nodes != 0) last_node = std::min(last_node, std::midpoint(nodes(), limits_.nodes));
  const double last_second = std::midpoint(clock_.elapsed(), clock_.deadline());
  return [this, last_node, last_second] {
    return nodes() < last_node && clock_.elapsed() < last_second && may_go_on();
  };
}

void SolveTask::restart_search(std::function<bool()> go_on) {
  retired_nodes_ += searcher().nodes();
  searcher().reset(board_, settings_);
  poll_while(std::move(go_on));
}

void SolveTask::poll_while(std::function<bool()> go_on) {
  searcher().start_polling([go_on = std::move(go_on)](std::uint64_t nodes) {
    return go_on() ? nodes + kNodesPerLook : 0;
  });
}

void SolveTask::prove_line(const Line& mate) {
  prove(is_win(mate.score),
        [&] { return searcher().position().ply() == 0 ? mate.moves[0] : engines_win(); });
}

// An extra thread runs the engine's search, and helps by the mates that it leaves in the hash
// table.
void SolveTask::help(std::size_t index) {
  Searcher& helper = workspace_->searcher(index + 1);
  const Watchdog::Watch watch(helper.position().watchdog(), [this] { return helpers_.over(); });
  helper.reset(board_, settings_);
  Root root(helper, Request{});
  helper.start_polling([this, reported = std::uint64_t{0}](std::uint64_t nodes) mutable {
    helpers_nodes_ += nodes - std::exchange(reported, nodes);
    return helpers_.over() ? 0 : nodes + 2 * kNodesPerLook;
  });
  const int stride = index % 2 == 0 ? 1 : 2;  // so that their trees differ
  for (int depth = 1; depth <= deepest_ && !helpers_.over() && root.deepen(depth);
       depth += stride) {
    if (!is_mate(root.lines()[0].score)) continue;
    helper_found_mate_ = true;
    return;
  }
}

// After the `last` depth that the engine can search, there is no turn to leave time for.
bool SolveTask::try_others(int score, std::uint64_t budget, bool last) {
  if (try_fours(budget / 16)) return true;
  if (last || budget >= kZonesFrom ? try_zones(score, budget) : try_threats(score)) return true;
  if (try_exhaustive(2 * budget)) return true;
  if (last) return try_blockade(kNoBudget) || try_exhaustive(kNoBudget);
  return std::abs(score) < kPromising && try_blockade(kBlockadeShare * budget);
}

bool SolveTask::try_fours(std::uint64_t budget) {
  if (!fours_can_win_) return false;
  const std::uint64_t end = searcher().nodes() + budget;
  AllFoursSearch search(searcher().position(), workspace_->table,
                        [&] { return searcher().nodes() < end && may_go_on(); });
  if (search.find(kMaxPly) == kNoCell) {
    fours_can_win_ = search.stopped();
    return false;
  }
  prove(true, [&] { return fours_only_ ? fours_win(kMaxPly) : engines_win(); });
  return true;
}

bool SolveTask::try_threats(int score) {
  if (board_.variant().rule() != Rule::kFreestyle || score < kPromising || !may_go_on()) {
    return false;
  }
  if (!threats_) {
    threats_ =
        std::make_unique<ThreatSearch>(searcher().position(), searcher().evaluator(), kThreatBytes);
  }
  if (threats_->find(kThreatTurn) == kNoCell) return false;
  prove(true, [&] { return threats_win(); });
  return true;
}

bool SolveTask::try_zones(int score, std::uint64_t budget) {
  if (board_.variant().rule() != Rule::kFreestyle || std::abs(score) < kPromising) return false;
  if (board_.lines().blocked_cells() != 0) return try_threats(score);
  const Color winner = score > 0 ? board_.turn() : !board_.turn();
  // With helpers to run the engine's search, this thread can give the prover more of its time.
  const bool helped = helpers_.any();
  if (!prover_ || prover_->winner() != winner) {
    if (prover_) retired_nodes_ += prover_->nodes();
    prover_.reset();
    prover_ = std::make_unique<Prover>(board_, winner, settings_, workspace_->table, proof_bytes_,
                                       [this] { return may_go_on() && !helper_found_mate_; });
  }
  const std::uint64_t share = std::abs(score) >= kConvincing ? kZonesShare : 1;
  const std::optional<Win> win = prover_->prove((helped ? 4 : 1) * share * budget);
  if (!win) return false;
  result_.certificate =
      certificate_of(board_, winner, prover_->strategies(), win->step, win->plies);
  result_.plies = win->plies;
  result_.verdict = winner == board_.turn() ? Verdict::kWin : Verdict::kLoss;
  return true;
}

bool SolveTask::try_exhaustive(std::uint64_t budget) {
  if (!Exhaustive::can_take(searcher().position())) return false;
  const std::uint64_t end = searcher().nodes() + budget;
  Exhaustive search(searcher().position(), workspace_->table,
                    [&] { return searcher().nodes() < end && may_go_on(); });
  Cell move = kNoCell;
  for (const Color attacker : {board_.turn(), !board_.turn()}) {
    const std::optional<Exhaustive::Answer> answer = search.ask(attacker);
    if (!answer) return false;
    if (answer->wins) {
      prove(attacker == board_.turn(), [&] { return exhaustive_win(); });
      return true;
    }
    move = answer->move;
  }
  settle_draw(move);
  return true;
}

bool SolveTask::try_blockade(std::uint64_t budget) {
  if (!blockade_) {
    blockade_ = std::make_unique<Blockade>(searcher().position(), proof_bytes_,
                                           [this] { return may_go_on(); });
  }
  const Cell move = blockade_->prove_draw(budget);
  if (move != kNoCell) settle_draw(move);
  return move != kNoCell;
}

void SolveTask::settle_draw(Cell move) {
  result_.verdict = Verdict::kDraw;
  result_.drawing_move = board_.variant().index(move);
  result_.stopped_by = StoppedBy::kExhausted;
}

void SolveTask::prove(bool mover_wins, const std::function<Cell()>& oracle, int within) {
  ProofWriter writer(searcher().position(), workspace_->table, oracle, proof_bytes_, fours_only_);
  if (const std::optional<int> first = writer.write(mover_wins, within)) {
    const int plies = writer.steps()[*first + 1];
    if (result_.plies != 0 && plies >= result_.plies) return;
    result_.plies = plies;
    result_.certificate.clear();
    result_.verdict = mover_wins ? Verdict::kWin : Verdict::kLoss;
    result_.first_step = *first;
    result_.steps = std::move(writer.steps());
  } else if (result_.stopped_by == StoppedBy::kRunning) {
    result_.stopped_by = StoppedBy::kDepth;  // the proof is longer than a Position can follow
  }
}

Cell SolveTask::engines_win() { return may_go_on() ? searcher().find_win() : kNoCell; }

Cell SolveTask::fours_win(int last_ply) {
  return AllFoursSearch(searcher().position(), workspace_->table, [&] { return may_go_on(); })
      .find(last_ply);
}

// The search has to find a part of its win again if its table has lost that.
Cell SolveTask::threats_win() {
  const Cell move = may_go_on() ? threats_->find(kThreatTurn) : kNoCell;
  return move != kNoCell ? move : engines_win();
}

Cell SolveTask::exhaustive_win() {
  Position& position = searcher().position();
  const auto answer =
      Exhaustive(position, workspace_->table, [&] { return may_go_on(); }).ask(position.turn());
  return answer && answer->wins && may_go_on() ? answer->move : kNoCell;
}

std::uint64_t SolveTask::nodes() const {
  return searcher().nodes() + retired_nodes_ + (prover_ ? prover_->nodes() : 0) +
         (blockade_ ? blockade_->nodes() : 0) + helpers_nodes_;
}

bool SolveTask::may_go_on() {
  StoppedBy& reason = result_.stopped_by;
  const std::uint64_t nodes = this->nodes();
  if (limits_.nodes != 0 && nodes >= limits_.nodes) reason = StoppedBy::kNodes;
  if (nodes >= next_look_) {
    next_look_ = nodes + kNodesPerLook;
    if (clock_.expired()) reason = StoppedBy::kTime;
    if (stop_flag()) reason = StoppedBy::kStop;
  }
  return reason == StoppedBy::kRunning;
}

}  // namespace pyengine
