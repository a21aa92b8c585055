// The engine, for the worker. A search runs on the calling thread.
#include <emscripten/emscripten.h>
#include <emscripten/heap.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <optional>
#include <utility>

#include "binding.hpp"
#include "engine/engine.hpp"
#include "engine/explain.hpp"
#include "engine/puzzle_task.hpp"
#include "eval/weights_file.hpp"
#include "proof/guide.hpp"
#include "results.hpp"

// See imports.js. WebAssembly may be suspended in this call, while the worker reads its messages.
extern "C" bool must_stop();

// Emscripten's own would clear even pages that are new, and so are zero. For the hash table, that
// takes tens of milliseconds in which nothing can stop a search, and commits memory that a short
// one never uses.
extern "C" void* calloc(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  const char* const first_new = static_cast<char*>(sbrk(0));
  char* const block = static_cast<char*>(emscripten_builtin_malloc(bytes));
  if (block != nullptr && block < first_new) {
    std::memset(block, 0, std::min<std::size_t>(bytes, first_new - block));
  }
  return block;
}

namespace pyengine::js {
namespace {

constexpr double kForEver = 1e9;  // seconds
// A look-up cannot be stopped, so it gets no more effort than a move of this many seconds allows.
constexpr double kLookUpSeconds = 0.3;

// With no second thread, the only moments at which a search can report or be stopped are those at
// which it reads its clock. While a Ticker lives, now() calls its function every few milliseconds.
class Ticker {
 public:
  explicit Ticker(std::function<void()> tick) : tick_(std::move(tick)) { running_ = this; }
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;
  ~Ticker() { running_ = nullptr; }

  static double now() {
    const double milliseconds = emscripten_get_now();
    if (running_ != nullptr && milliseconds >= running_->next_) {
      running_->next_ = milliseconds + kMilliseconds;
      running_->tick_();
    }
    return milliseconds / 1000;
  }

 private:
  static constexpr double kMilliseconds = 8;
  static inline Ticker* running_ = nullptr;

  std::function<void()> tick_;
  double next_ = emscripten_get_now() + 1;
};

// There is always a time limit, since a search without one never reads its clock.
Limits read_limits(const val& job) {
  const val limit = job["limit"];
  const auto number = [&](const char* field, double otherwise) {
    return limit[field].isUndefined() ? otherwise : limit[field].as<double>();
  };
  const double clock = number("clock", -1);
  return {.depth = static_cast<int>(std::min<double>(number("depth", 0), kMaxDepth + 1)),
          .nodes = static_cast<std::uint64_t>(number("nodes", 0)),
          .time = number("time", clock < 0 ? kForEver : 0),
          .clock = clock,
          .increment = number("increment", 0),
          .now = Ticker::now};
}

void run_until_stopped(Task& task) {
  const Ticker ticker([&] {
    if (must_stop()) task.stop();
  });
  task.run();
}

// The next random number.
std::uint64_t roll(std::uint64_t& state) { return mix(state += 0x632BE59BD9B4E019U); }

std::uint64_t read_seed(const val& seed) { return static_cast<std::int64_t>(seed.as<double>()); }

// A `job` is a `Job` of core.ts.
class Player {
 public:
  val open(int hash_mb) {
    engine_.emplace(1, hash_mb);
    // The table has tried its full size. calloc() cannot tell that those pages are still zero, so
    // they are set aside, at the cost of address space alone.
    set_aside_.reset(new char[static_cast<std::size_t>(hash_mb - 1) << 20]);
    return {};
  }

  val new_game(const val& seed) {
    engine_->new_game();
    if (seed.isNumber()) random_ = read_seed(seed);
    return {};
  }

  // The file that a search of this position needs, or null if it has been loaded.
  val missing_weights(const val& position) {
    const Variant variant = read_board(position).variant();
    if (!NetworkEval::covers(variant)) {
      return settings_->patterns ? val::null() : val(kPatternsFile);
    }
    if (settings_->network(variant) != nullptr) return val::null();
    return val(kNetworkFiles.at(static_cast<std::size_t>(variant.rule())));
  }

  val load_weights(const std::string& name, const std::string& bytes) {
    const Weights weights = parse_weights(bytes);
    if (weights.index() == 0) settings_->patterns = std::get<0>(weights);
    for (int rule = 0; rule < kRules; ++rule) {
      if (name == kNetworkFiles[rule]) settings_->networks[rule] = std::get<1>(weights);
    }
    return {};
  }

  val search(const val& job) {
    const Board board = read_board(job["position"]);
    Request request{.limits = read_limits(job),
                    .multipv = job["multipv"].as<int>(),
                    .root_moves = {},
                    .level = job["level"].as<int>()};
    request.stream = request.level == kAnalyse;
    for (const int index : emscripten::convertJSArrayToNumberVector<int>(job["rootMoves"])) {
      request.root_moves.push_back(board.variant().cell_at(index));
    }
    const bool plays = request.level != kAnalyse;
    const int symmetry = plays && request.root_moves.empty() ? random_symmetry(board) : 0;
    if (plays) request.seed = roll(random_);

    const auto task = engine_->prepare(board, settings_, std::move(request));
    engine_->adopt(task);
    const auto pass_reports_on = [&] {
      for (const Report& report : task->take_reports()) {
        job.call<void>("report", to_result(board.variant(), report, symmetry));
      }
    };
    const Ticker ticker([&] {
      pass_reports_on();
      if (must_stop()) task->stop();
    });
    task->run();
    pass_reports_on();
    return to_result(board.variant(), task->result(), symmetry);
  }

  val solve(const val& job) {
    const Board board = read_board(job["position"]);
    const auto task = engine_->solve(board, *settings_, read_limits(job),
                                     job["foursOnly"].as<bool>(), job["shortest"].as<bool>());
    run_until_stopped(*task);
    return to_solution(board, task->result());
  }

  val explain(const val& job) {
    const Board board = read_board(job["position"]);
    const Cell move = board.variant().cell_at(job["rootMoves"][0].as<int>());
    return val(pyengine::explain(board, move, *settings_));
  }

  // Reports each one. They are fewer than the job's count if it is stopped.
  val puzzles(const val& job) {
    const auto series =
        std::make_shared<PuzzleSeries>(PuzzleSeries{.settings = settings_,
                                                    .start = read_board(job["position"]),
                                                    .moves = job["moves"].as<int>(),
                                                    .seed = read_seed(job["seed"])});
    for (int left = job["count"].as<int>(); left > 0 && !must_stop(); --left) {
      PuzzleTask task(series, read_limits(job));
      run_until_stopped(task);
      if (task.result().verdict != Verdict::kWin) break;
      val puzzle = val::object();
      puzzle.set("moves", points(task.board().variant(), task.board().moves()));
      puzzle.set("solution", to_solution(task.board(), task.result()));
      job.call<void>("report", puzzle);
    }
    return {};
  }

  val load_book(const std::string& bytes) {
    guide_.reset();
    book_ = bytes;
    guide_.emplace(Certificate(book_, true));
    return {};
  }

  // The book's winning move, or null.
  val look_up(const val& job) {
    const Board board = read_board(job["position"]);
    const Clock clock(read_limits(job), board.empty_cells());
    const auto advice =
        guide_->look_up(board, effort_for(std::min(clock.deadline(), kLookUpSeconds)));
    if (!advice) return val::null();
    const Report report{
        .lines = {{.score = mate_score(0, advice->place.plies), .moves = advice->line}},
        .draw = {},
        .seconds = clock.elapsed()};
    val result = to_result(board.variant(), report, random_symmetry(board));
    result.set("stoppedBy", "proof");
    return result;
  }

 private:
  // One of those that leave the position as it is: any such image of a move is as good.
  int random_symmetry(const Board& board) {
    std::vector<int> own;
    for (int symmetry = 0; symmetry < Variant::kSymmetries; ++symmetry) {
      bool same = true;
      board.variant().for_each_cell([&](Cell cell) {
        same = same &&
               board.lines().at(cell) == board.lines().at(board.variant().image(cell, symmetry));
      });
      if (same) own.push_back(symmetry);
    }
    return own[roll(random_) % own.size()];
  }

  std::optional<Engine> engine_;
  std::unique_ptr<char[]> set_aside_;
  std::shared_ptr<Settings> settings_ = std::make_shared<Settings>();
  std::uint64_t random_ = 0;
  std::string book_;
  std::optional<Guide> guide_;
};

// Only a plain export can be suspended, and a plain export takes no objects. So a long method is
// called in three steps: it is planned, run_planned() runs it, and its answer is taken.
struct Planned {
  static inline std::function<val()> call;
  static inline val answer;

  template <auto kMethod>
  static void plan(Player& player, const val& job) {
    call = [&player, job] { return Guarded<kMethod>::call(player, job); };
  }
  static val take_answer(Player& /*player*/) { return std::exchange(answer, val()); }
};

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE void run_planned() { Planned::answer = Planned::call(); }

EMSCRIPTEN_BINDINGS(player) {
  emscripten::class_<Player>("Player")
      .constructor<>()
      .function("open", &Guarded<&Player::open>::call)
      .function("newGame", &Guarded<&Player::new_game>::call)
      .function("missingWeights", &Guarded<&Player::missing_weights>::call)
      .function("loadWeights", &Guarded<&Player::load_weights>::call)
      .function("planSearch", &Planned::plan<&Player::search>)
      .function("planSolve", &Planned::plan<&Player::solve>)
      .function("planExplain", &Planned::plan<&Player::explain>)
      .function("planPuzzles", &Planned::plan<&Player::puzzles>)
      .function("takeAnswer", &Planned::take_answer)
      .function("loadBook", &Guarded<&Player::load_book>::call)
      .function("lookUp", &Guarded<&Player::look_up>::call);
}

}  // namespace pyengine::js
