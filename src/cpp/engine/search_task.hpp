// A whole search: iterative deepening on one or more threads, until a limit ends it.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "base/task.hpp"
#include "board/board.hpp"
#include "search/request.hpp"
#include "search/settings.hpp"

namespace pyengine {

// Only declared, so that an edit of the search does not recompile the bindings.
class Root;
class Searcher;
struct Workspace;

class SearchTask : public Task {
 public:
  SearchTask(std::shared_ptr<Workspace> workspace, std::shared_ptr<const Settings> settings,
             Board board, Request request);
  ~SearchTask() override { finish(); }

  [[nodiscard]] const Variant& variant() const { return board_.variant(); }
  // Is it sure to be over sooner than a thread is worth starting for it?
  [[nodiscard]] bool is_tiny() const;
  // The final report, once done().
  [[nodiscard]] const Report& result() const {
    require_result();
    return result_;
  }
  // The streamed reports not yet taken. The final one is the last.
  [[nodiscard]] std::vector<Report> take_reports();
  bool wait_for_report(double seconds) {
    return wait_until(seconds, [&] { return !reports_.empty(); });
  }

 private:
  class Helpers;

  void work() override;
  void choose_workspace();
  void search(Searcher& searcher);
  [[nodiscard]] StoppedBy deepen(Searcher& searcher, Root& root, Helpers& helpers);
  [[nodiscard]] StoppedBy limit_reached(std::uint64_t nodes) const;
  [[nodiscard]] StoppedBy reason_to_end(const Searcher& searcher, const Root& root,
                                        int steady) const;
  [[nodiscard]] Report report(const Searcher& searcher, const Root& root,
                              const Helpers& helpers) const;

  std::shared_ptr<Workspace> workspace_;
  std::shared_ptr<const Settings> settings_;
  Board board_;
  Request request_;
  Clock clock_;
  std::vector<Report> reports_;
  std::optional<int> draw_;
  int reported_depth_ = 0;
  Report result_;
};

}  // namespace pyengine
