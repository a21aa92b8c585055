#include "engine/engine.hpp"

namespace pyengine {
namespace {

void require_evaluation(const Board& board, const Settings& settings) {
  if (settings.evaluation == Evaluation::kNetwork && !settings.uses_network(board.variant())) {
    throw std::invalid_argument(
        "the network plays only five in a row, on boards from 5x5: use evaluation='auto'");
  }
}

// Keeps an object from ever being destroyed.
template <typename T>
void abandon(std::shared_ptr<T> object) {
  [[maybe_unused]] const auto* volatile kept = new std::shared_ptr<T>(std::move(object));
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace

void Engine::launch(std::shared_ptr<Task> task) {
  retire_task();
  task->start();
  task_ = std::move(task);
}

void Engine::adopt(std::shared_ptr<Task> task) {
  retire_task();
  task_ = std::move(task);
}

std::shared_ptr<SearchTask> Engine::prepare(const Board& board,
                                            std::shared_ptr<const Settings> settings,
                                            Request request) {
  require_idle();
  require_evaluation(board, *settings);
  if (settings != settings_) new_game();
  settings_ = settings;
  return std::make_shared<SearchTask>(workspace_, std::move(settings), board, std::move(request));
}

std::shared_ptr<SolveTask> Engine::solve(const Board& board, const Settings& settings,
                                         const Limits& limits) {
  new_game();
  settings_ = nullptr;
  auto task = std::make_shared<SolveTask>(workspace_, settings, board, limits, hash_mb_ << 20);
  launch(task);
  return task;
}

int Engine::evaluate(const Board& board, const Settings& settings) {
  require_evaluation(board, settings);
  if (!scratch_) scratch_ = std::make_unique<Scratch>();
  scratch_->position.reset(board, settings.crop());
  scratch_->evaluator.reset(scratch_->position, settings);
  return scratch_->evaluator.value(scratch_->position);
}

void Engine::new_game() {
  require_idle();
  workspace_->table.clear();
  for (const auto& searcher : workspace_->searchers) searcher->forget();
}

void Engine::after_fork() {
  if (!task_) return;
  // Even a finished task may have a thread that was never joined, or a mutex that is still held.
  const bool running = !task_->done();
  task_->orphan(running);
  abandon(std::move(task_));
  task_ = nullptr;
  if (!running) return;
  for (auto& searcher : workspace_->searchers) {  // any of them may be halfway through a change
    abandon(std::shared_ptr<Searcher>(std::move(searcher)));
    searcher = std::make_unique<Searcher>(workspace_->table);
  }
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
