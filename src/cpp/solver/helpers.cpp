#include "solver/helpers.hpp"

#include "base/threads.hpp"
#include "search/root.hpp"

namespace pyengine {

ProofHelpers::ProofHelpers(Workspace& workspace, const Board& board, const Settings& settings,
                           int deepest) {
  if (workspace.searchers.size() == 1) return;
  const Headroom headroom;  // or the stacks could take all that the proof needs
  for (std::size_t i = 1; i < workspace.searchers.size() && headroom.found(); ++i) {
    try {
      // Every other one skips depths, so that their trees differ.
      threads_.emplace_back(&ProofHelpers::help, this, std::ref(workspace.searcher(i)),
                            std::cref(board), std::cref(settings), deepest, i % 2 == 0 ? 2 : 1);
    } catch (const std::exception&) {
      return;
    }
  }
}

ProofHelpers::~ProofHelpers() {
  over_ = true;
  for (std::thread& thread : threads_) thread.join();
}

void ProofHelpers::help(Searcher& searcher, const Board& board, const Settings& settings,
                        int deepest, int stride) {
  constexpr std::uint64_t kNodesPerReport = 512;
  prepare_to_throw();
  std::uint64_t reported = 0;
  try {
    const Watchdog::Watch watch(searcher.position().watchdog(), [this] { return over_.load(); });
    searcher.reset(board, settings);
    Root root(searcher, Request{});
    searcher.start_polling([&](std::uint64_t nodes) -> std::uint64_t {
      nodes_ += nodes - std::exchange(reported, nodes);
      return over_ ? 0 : nodes + kNodesPerReport;
    });
    for (int depth = 1; depth <= deepest && !over_ && root.deepen(depth); depth += stride) {
      if (!is_mate(root.lines()[0].score)) continue;
      found_mate_ = true;
      break;
    }
  } catch (const Interrupted&) {     // NOLINT(bugprone-empty-catch): the proof is over
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it goes on without this one
  }
}

}  // namespace pyengine
