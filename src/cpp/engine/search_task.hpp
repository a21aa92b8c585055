// A whole search: iterative deepening on one or more threads, until a limit ends it.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "search/request.hpp"
#include "search/root.hpp"
#include "search/workspace.hpp"
#include "base/task.hpp"

namespace pyengine {

class SearchTask : public Task {
 public:
  SearchTask(std::shared_ptr<Workspace> workspace, std::shared_ptr<const Settings> settings,
             Board board, Request request);
  ~SearchTask() override { finish(); }

  [[nodiscard]] const Variant& variant() const { return board_.variant(); }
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
  Report result_;
};

}  // namespace pyengine
