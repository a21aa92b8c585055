// An engine: a transposition table, a searcher per thread, and at most one running task.
// Two threads must not call one Engine at the same time (from Python, the GIL sees to that). A
// task's own methods, such as stop(), may be called from any thread.
#pragma once

#include <memory>
#include <string>

#include "engine/search_task.hpp"

namespace pyengine {

class Appraiser;
class SolveTask;

class Engine {
 public:
  // Keeps an engine stopped for as long as it lives: see stopping().
  struct Hold {};

  // `hash_mb` is the most that the transposition table grows to. Throws std::bad_alloc.
  Engine(int threads, std::size_t hash_mb);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // A whole search, on this thread. Throws BusyError.
  [[nodiscard]] Report search(const Board& board, std::shared_ptr<const Settings> settings,
                              Request request);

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
                                                 const Limits& limits, bool fours_only = false,
                                                 bool shortest = false);

  // Tells the running task to stop, and does not wait. While the Hold lives, every new task is
  // stopped too, so a stop cannot be lost by coming just before the search that it was meant for.
  [[nodiscard]] std::shared_ptr<Hold> stopping();

  [[nodiscard]] int evaluate(const Board& board, const Settings& settings);
  void new_game();
  // In the child of a fork: lets go of a task whose threads no longer exist.
  void after_fork();

 private:
  void retire_task();
  void require_idle() const;

  std::shared_ptr<Workspace> workspace_;
  std::shared_ptr<const Settings> settings_;  // a change of these clears the table
  std::shared_ptr<Task> task_;
  std::unique_ptr<Appraiser> appraiser_;  // lets evaluate() run beside a search
  std::weak_ptr<Hold> hold_;
  std::size_t hash_mb_;
};

// The default settings, with the weights files in this folder. Throws std::invalid_argument.
[[nodiscard]] std::shared_ptr<Settings> load_settings(const std::string& data_folder);

}  // namespace pyengine
