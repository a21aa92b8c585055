// A proof's extra threads. Each runs the engine's search on the position, and helps by the mates
// that it leaves in the hash table.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "search/workspace.hpp"

namespace pyengine {

class ProofHelpers {
 public:
  // Starts as many as the workspace has searchers, and the system has threads and memory for.
  ProofHelpers(Workspace& workspace, const Board& board, const Settings& settings, int deepest);
  ProofHelpers(const ProofHelpers&) = delete;
  ProofHelpers& operator=(const ProofHelpers&) = delete;
  ~ProofHelpers();

  [[nodiscard]] bool any() const { return !threads_.empty(); }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool found_mate() const { return found_mate_.load(std::memory_order_relaxed); }

 private:
  void help(Searcher& searcher, const Board& board, const Settings& settings, int deepest,
            int stride);

  std::atomic<bool> over_{false};
  std::atomic<bool> found_mate_{false};
  std::atomic<std::uint64_t> nodes_{0};
  std::vector<std::thread> threads_;
};

}  // namespace pyengine
