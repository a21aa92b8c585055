#include "engine/search_task.hpp"

#include <algorithm>
#include <cassert>

#include "base/threads.hpp"
#include "search/levels.hpp"
#include "search/root.hpp"
#include "search/workspace.hpp"

namespace pyengine {
namespace {

constexpr StoppedBy kGoOn = StoppedBy::kRunning;
constexpr std::uint64_t kNodesPerPoll = 128;

// Whatever the limits say, a search may take this many nodes to finish depth 1, so that it has a
// real score. That is a millisecond or two, and only a contrived position needs more.
constexpr std::uint64_t kGraceNodes = 2'000;

// For sizing the transposition table.
constexpr std::uint64_t kFewNodes = 1'000;
constexpr double kManyNodes = 1e15;
constexpr double kLeastRoomNodes = 16'000;
constexpr double kPonderRoomNodes = 16'000;

constexpr int kForcedDepth = 4;       // how far `play` looks when it has no choice
constexpr int kSteadyMateDepths = 3;  // iterations that `play` spends looking for a faster mate
// An analysis looks on, to this depth for each ply of the mate. Only the plies before the mate are
// searched, so more depth just prunes less: by then, next to nothing.
constexpr int kDepthPerMatePly = 6;

// Time management: a factor on the budget. It is larger while the best move keeps changing, and
// when the score has just fallen by `fall` points.
double unrest(int steady_depths, int fall) {
  return std::max(0.7, 1.5 - 0.15 * steady_depths) * (1 + std::clamp(fall, 0, 150) / 200.0);
}

bool is_low_level(int level) {
  const std::uint64_t nodes = node_limit_of(level);
  return nodes != 0 && nodes <= kFewNodes;
}

}  // namespace

// The helper threads of Lazy SMP. Each searches the same root by itself, and helps the main thread
// by what it leaves in the transposition table.
class SearchTask::Helpers {
 public:
  explicit Helpers(const SearchTask& task)
      : task_(task), seats_(task.workspace_->searchers.size() - 1) {}

  void start() {
    threads_.start(
        seats_.size(), [this](std::size_t index) { help(index); },
        [this] { return task_.limit_reached(0) == kGoOn; });
  }
  void join() { threads_.join(); }

  // Gives their memory back, and goes on without them. False if there were none left to dismiss.
  bool dismiss() {
    if (threads_.over() || seats_.empty()) return false;
    join();
    for (std::size_t i = 1; i <= seats_.size(); ++i) task_.workspace_->searchers[i].reset();
    return true;
  }

  void note_depth(int depth) { main_depth_ = depth; }

  // Their nodes so far if there is a node limit, and otherwise 0: counting is slow with many
  // threads.
  [[nodiscard]] std::uint64_t nodes_towards_limit() const {
    Report counts;
    if (task_.request_.limits.nodes != 0) add_counts(counts);
    return counts.nodes;
  }

  void add_counts(Report& report) const {
    for (const Seat& seat : seats_) {
      report.nodes += seat.nodes.load(std::memory_order_relaxed);
      report.evaluations += seat.evaluations.load(std::memory_order_relaxed);
    }
  }

  // After join(): takes a helper's line if it is a faster win, or went deeper.
  void improve(Report& report) const {
    for (const Seat& seat : seats_) {
      if (seat.lines.size() != 1) continue;
      const int ours = report.lines[0].score;
      const int theirs = seat.lines[0].score;
      const bool deeper = seat.depth > report.depth && !is_mate(ours);
      if (is_win(theirs) ? theirs <= ours : !deeper) continue;
      report.lines = seat.lines;
      report.depth = std::max(report.depth, seat.depth);
    }
  }

 private:
  struct alignas(64) Seat {
    std::atomic<std::uint64_t> nodes{0};
    std::atomic<std::uint64_t> evaluations{0};
    std::vector<Line> lines;
    int depth = 0;
  };

  void help(std::size_t index) {
    Seat& seat = seats_[index];
    const auto over = [&] {
      return threads_.over() || task_.limit_reached(nodes_towards_limit()) != kGoOn;
    };
    Searcher& searcher = task_.workspace_->searcher(index + 1);
    const auto publish = [&](std::uint64_t nodes) -> std::uint64_t {
      seat.nodes.store(nodes, std::memory_order_relaxed);
      seat.evaluations.store(searcher.evaluations(), std::memory_order_relaxed);
      return over() ? 0 : nodes + kNodesPerPoll;
    };
    const Watchdog::Watch watch(searcher.position().watchdog(), over);
    searcher.reset(task_.board_, *task_.settings_);
    Root root(searcher, task_.request_);
    searcher.start_polling(publish);
    if (!root.deepen(1)) return;
    const int asked = task_.request_.limits.depth;
    const int deepest = asked > 0 ? std::min(asked, kMaxDepth) : kMaxDepth;
    // Every other helper keeps a depth ahead of the main thread, so that their trees differ.
    const int ahead = index % 2 == 0 ? 1 : 0;
    while (root.depth() < deepest && !threads_.over()) {
      const int depth = std::min(deepest, std::max(root.depth() + 1, main_depth_ + ahead));
      if (!root.deepen(depth)) break;
    }
    publish(searcher.nodes());
    seat.lines = root.reported_lines();
    seat.depth = root.depth();
  }

  const SearchTask& task_;
  std::vector<Seat> seats_;
  std::atomic<int> main_depth_{1};
  HelperThreads threads_;  // last, so that they end before what they use
};

SearchTask::SearchTask(std::shared_ptr<Workspace> workspace,
                       std::shared_ptr<const Settings> settings, Board board, Request request)
    : workspace_(std::move(workspace)),
      settings_(std::move(settings)),
      board_(std::move(board)),
      request_(std::move(request)),
      clock_(request_.limits, board_.empty_cells()) {
  assert(request_.multipv >= 1 && request_.level >= kAnalyse && request_.level <= kFullStrength);
  assert(std::all_of(request_.root_moves.begin(), request_.root_moves.end(),
                     [&](Cell move) { return board_.is_legal(move); }));
  std::uint64_t& nodes = request_.limits.nodes;
  const std::uint64_t most = node_limit_of(request_.level);
  if (most != 0 && (nodes == 0 || most < nodes)) nodes = most;
}

bool SearchTask::is_tiny() const {
  return is_low_level(request_.level) && variant().rule() != Rule::kRenju;
}

std::vector<Report> SearchTask::take_reports() {
  if (done()) require_result();
  std::vector<Report> taken;
  announce([&] { taken.swap(reports_); });
  return taken;
}

// The lowest levels search so little that a workspace of their own would be nearly all waste. They
// start afresh in one that belongs to the thread, so a program can keep thousands of such engines.
void SearchTask::choose_workspace() {
  if (is_low_level(request_.level)) {
    thread_local const auto scratch = std::make_shared<Workspace>(1, 1);
    workspace_ = scratch;
    workspace_->clear();
  }
  const auto threads = static_cast<double>(workspace_->searchers.size());
  double nodes = std::min(kManyNodes, clock_.deadline()) * threads * kNodesPerSecond;
  if (const auto most = static_cast<double>(request_.limits.nodes); most != 0) {
    nodes = std::min(nodes, most);
  }
  // At full strength, a mate that a short search found must outlast the moves that play it out.
  if (node_limit_of(request_.level) == 0) nodes = std::max(nodes, kLeastRoomNodes);
  // Pondering uses the table of the moves before it. To grow it would empty it, and the first
  // touch of many new pages can hold a stop up for tens of milliseconds.
  if (request_.pondering) nodes = std::min(nodes, kPonderRoomNodes);
  workspace_->table.make_room(static_cast<std::uint64_t>(std::min(nodes, kManyNodes)));
}

void SearchTask::work() {
  choose_workspace();
  Searcher& searcher = workspace_->searcher(0);
  try {
    const Watchdog::Watch watch(searcher.position().watchdog(),
                                [&] { return limit_reached(searcher.nodes()) != kGoOn; });
    search(searcher);
  } catch (const Interrupted&) {  // before even the root's fouls were known
    const auto& given = request_.root_moves;
    result_.lines = {{.moves = {given.empty() ? board_.some_legal_move() : given[0]}}};
    result_.seconds = clock_.elapsed();
    result_.stopped_by = limit_reached(searcher.nodes());
  }
  workspace_.reset();  // a finished task must not keep the table alive
  if (request_.stream) announce([&] { reports_.push_back(result_); });
}

void SearchTask::search(Searcher& searcher) {
  workspace_->table.next_search();
  searcher.reset(board_, *settings_);
  draw_ = searcher.evaluator().draw(searcher.position());
  Root root(searcher, request_);
  Helpers helpers(*this);
  StoppedBy reason = kGoOn;
  while (reason == kGoOn) {
    try {
      reason = deepen(searcher, root, helpers);
    } catch (const std::bad_alloc&) {
      // Under a cap on memory, a helper can take the last of it, if only for a moment.
      if (!helpers.dismiss()) throw;
      searcher.return_to_root();
    }
  }
  helpers.join();
  result_ = report(searcher, root, helpers);
  helpers.improve(result_);
  result_.stopped_by = reason;
}

StoppedBy SearchTask::deepen(Searcher& searcher, Root& root, Helpers& helpers) {
  const auto all_nodes = [&] { return searcher.nodes() + helpers.nodes_towards_limit(); };
  const auto reason = [&] { return limit_reached(all_nodes()); };
  searcher.start_polling([&](std::uint64_t nodes) -> std::uint64_t {
    if (root.depth() == 0 && nodes < kGraceNodes) return kGraceNodes;
    const std::uint64_t all = all_nodes();
    if (limit_reached(all) != kGoOn) return 0;
    const std::uint64_t most = request_.limits.nodes;
    return nodes + (most == 0 ? kNodesPerPoll : std::min(kNodesPerPoll, most - all));
  });
  if (root.depth() == 0 && !root.deepen(1)) return reason();
  searcher.poll_soon();

  int steady_move = 0;  // iterations for which the best move has not changed
  int steady_score = 0;
  int fall = 0;
  for (;;) {
    const StoppedBy end = reason_to_end(searcher, root, steady_score);
    if (end != StoppedBy::kRunning) return end;
    if (reason() != kGoOn) return reason();
    if (!clock_.allows_iteration(root.one_survivor() ? 0.2 : unrest(steady_move, fall))) {
      return StoppedBy::kTime;
    }
    if (request_.stream && root.depth() > reported_depth_) {
      announce([&] { reports_.push_back(report(searcher, root, helpers)); });
      reported_depth_ = root.depth();
    }
    // A level's strength must not depend on the threads.
    if (root.depth() == 1 && node_limit_of(request_.level) == 0) helpers.start();

    const Cell move = root.lines()[0].moves[0];
    const int score = root.lines()[0].score;
    helpers.note_depth(root.depth() + 1);
    if (!root.deepen(root.depth() + 1)) return reason();
    steady_move = root.lines()[0].moves[0] == move ? steady_move + 1 : 0;
    steady_score = root.lines()[0].score == score ? steady_score + 1 : 0;
    fall = score - root.lines()[0].score;
  }
}

StoppedBy SearchTask::limit_reached(std::uint64_t nodes) const {
  if (stop_flag()) return StoppedBy::kStop;
  if (request_.limits.nodes != 0 && nodes >= request_.limits.nodes) return StoppedBy::kNodes;
  return clock_.expired() ? StoppedBy::kTime : StoppedBy::kRunning;
}

// Why to start no more iterations, if there is a reason other than a limit of time or nodes.
// `steady` counts the iterations for which the score has not changed.
StoppedBy SearchTask::reason_to_end(const Searcher& searcher, const Root& root, int steady) const {
  const int depth = root.depth();
  if (depth == request_.limits.depth) return StoppedBy::kDepth;
  const auto settled = [&](const Line& line) {
    if (!is_mate(line.score)) return false;
    const int plies = kMate - std::abs(line.score);
    if (!searcher.selective() || plies <= 2) return depth >= plies;
    const bool wants_fastest =
        request_.level == kAnalyse && !request_.proving && !request_.pondering;
    if (wants_fastest && plies > kMateAtAGlance) {
      return depth >= std::min(kDepthPerMatePly * plies, kMaxDepth);
    }
    return steady >= kSteadyMateDepths && depth >= std::min(plies, kShortMate);
  };
  if (std::ranges::all_of(root.lines(), settled)) {
    const bool overlooked = root.overlooks() && is_loss(root.lines()[0].score);
    return overlooked ? StoppedBy::kExhausted : StoppedBy::kMate;
  }
  if (request_.level != kAnalyse && root.move_count() == 1 && depth >= kForcedDepth) {
    return StoppedBy::kForced;
  }
  const bool to_the_end = !searcher.selective() && depth >= board_.empty_cells();
  return to_the_end || depth >= kMaxDepth ? StoppedBy::kExhausted : StoppedBy::kRunning;
}

Report SearchTask::report(const Searcher& searcher, const Root& root,
                          const Helpers& helpers) const {
  Report now{.lines = root.reported_lines(),
             .draw = draw_,
             .depth = root.depth(),
             .nodes = searcher.nodes(),
             .evaluations = searcher.evaluations(),
             .seconds = clock_.elapsed()};
  helpers.add_counts(now);
  return now;
}

}  // namespace pyengine
