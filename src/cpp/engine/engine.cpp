#include "engine/engine.hpp"

#include <cassert>
#include <map>

#include "engine/appraiser.hpp"
#include "eval/weights_file.hpp"
#include "search/workspace.hpp"
#include "solver/solve_task.hpp"

namespace pyengine {
namespace {

// Keeps an object from ever being destroyed.
template <typename T>
void abandon(std::shared_ptr<T> object) {
  [[maybe_unused]] const auto* volatile kept = new std::shared_ptr<T>(std::move(object));
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace

template <typename Kind>
static std::shared_ptr<Kind> load_kind(const std::string& path) {
  const Weights weights = load_weights(path);
  if (const auto* found = std::get_if<std::shared_ptr<Kind>>(&weights)) return *found;
  throw std::invalid_argument(path + ": the wrong kind of weights");
}

std::shared_ptr<Settings> load_settings(const std::string& data_folder) {
  auto settings = std::make_shared<Settings>();
  settings->patterns = load_kind<PatternWeights>(data_folder + "/" + kPatternsFile);
  std::map<std::string, std::shared_ptr<NetworkWeights>> loaded;  // rules may share a file
  for (int rule = 0; rule < kRules; ++rule) {
    auto& network = loaded[kNetworkFiles[rule]];
    if (!network) network = load_kind<NetworkWeights>(data_folder + "/" + kNetworkFiles[rule]);
    settings->networks[rule] = network;
  }
  return settings;
}

Engine::Engine(int threads, std::size_t hash_mb)
    : workspace_(std::make_shared<Workspace>(threads, hash_mb)), hash_mb_(hash_mb) {
  assert(threads > 0);
}

Engine::~Engine() = default;

Report Engine::search(const Board& board, std::shared_ptr<const Settings> settings,
                      Request request) {
  const auto task = prepare(board, std::move(settings), std::move(request));
  adopt(task);
  task->run();
  return task->result();
}

std::shared_ptr<Engine::Hold> Engine::stopping() {
  auto hold = hold_.lock();
  if (!hold) hold_ = hold = std::make_shared<Hold>();
  if (task_) task_->stop();
  return hold;
}

void Engine::launch(std::shared_ptr<Task> task) {
  retire_task();
  if (!hold_.expired()) task->stop();
  task->start();
  task_ = std::move(task);
}

void Engine::adopt(std::shared_ptr<Task> task) {
  retire_task();
  if (!hold_.expired()) task->stop();
  task_ = std::move(task);
}

std::shared_ptr<SearchTask> Engine::prepare(const Board& board,
                                            std::shared_ptr<const Settings> settings,
                                            Request request) {
  require_idle();
  assert(board.state() == State::kPlaying);
  assert(settings->patterns ||
         (settings->uses_network(board.variant()) && settings->defence == Settings::kEvenStyle));
  settings->require_evaluation(board.variant());
  if (settings != settings_) new_game();
  settings_ = settings;
  return std::make_shared<SearchTask>(workspace_, std::move(settings), board, std::move(request));
}

std::shared_ptr<SolveTask> Engine::solve(const Board& board, const Settings& settings,
                                         const Limits& limits, bool fours_only, bool shortest) {
  new_game();
  settings_ = nullptr;
  workspace_->table.make_room(UINT64_MAX);
  auto task = std::make_shared<SolveTask>(workspace_, settings, board, limits, hash_mb_ << 20,
                                          fours_only, shortest);
  launch(task);
  return task;
}

int Engine::evaluate(const Board& board, const Settings& settings) {
  if (!appraiser_) appraiser_ = std::make_unique<Appraiser>();
  return appraiser_->appraise(board, settings);
}

void Engine::new_game() {
  require_idle();
  workspace_->clear();
}

void Engine::after_fork() {
  hold_.reset();
  if (!task_) return;
  // Even a finished task may have a thread that was never joined, or a mutex that is still held.
  const bool running = !task_->done();
  task_->orphan(running);
  abandon(std::move(task_));
  task_ = nullptr;
  if (!running) return;
  // The abandoned task keeps the old one, any part of which may be halfway through a change.
  const auto threads = static_cast<int>(workspace_->searchers.size());
  workspace_ = std::make_shared<Workspace>(threads, hash_mb_);
}

// Only the current task ever holds a thread.
void Engine::retire_task() {
  require_idle();
  if (task_) task_->finish();
}

void Engine::require_idle() const {
  if (task_ && !task_->done()) throw BusyError();
}

}  // namespace pyengine
