// An engine: a hash table, a searcher per thread, and at most one running task.
// Calls must not overlap, which the GIL sees to; the tasks themselves are thread-safe.
#pragma once

#include <memory>

#include "engine/search_task.hpp"
#include "solver/solve_task.hpp"

namespace pyengine {

class Engine {
 public:
  Engine(int threads, std::size_t hash_mb)
      : workspace_(std::make_shared<Workspace>(threads, hash_mb)), hash_mb_(hash_mb) {}

  // The latest task, finished or not; null before the first.
  [[nodiscard]] const std::shared_ptr<Task>& task() const { return task_; }

  // Starts a task on a thread of its own. Throws BusyError.
  void launch(std::shared_ptr<Task> task);
  // Makes a task the current one. The caller must then run() it. Throws BusyError.
  void adopt(std::shared_ptr<Task> task);
  // A search, ready for launch() or adopt(). Throws BusyError.
  [[nodiscard]] std::shared_ptr<SearchTask> prepare(const Board& board,
                                                    std::shared_ptr<const Settings> settings,
                                                    Request request);
  // Launches a proof, which forgets the earlier searches. Throws BusyError.
  [[nodiscard]] std::shared_ptr<SolveTask> solve(const Board& board, const Settings& settings,
                                                 const Limits& limits);

  [[nodiscard]] int evaluate(const Board& board, const Settings& settings);
  void new_game();
  // In the child of a fork: lets go of a task whose threads no longer exist.
  void after_fork();

 private:
  struct Scratch {
    Position position;
    Evaluator evaluator;
  };

  void retire_task();
  void require_idle() const;

  std::shared_ptr<Workspace> workspace_;
  std::shared_ptr<const Settings> settings_;  // those that the hash table was filled under
  std::shared_ptr<Task> task_;
  std::unique_ptr<Scratch> scratch_;  // lets evaluate() run beside a search
  std::size_t hash_mb_;
};

}  // namespace pyengine
