#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "search/hash_table.hpp"
#include "search/searcher.hpp"

namespace pyengine {

// What outlives one search: the transposition table, and a searcher for each thread. A new one
// holds next to no memory.
struct Workspace {
  Workspace(int threads, std::size_t hash_mb)
      : table(hash_mb), searchers(static_cast<std::size_t>(threads)) {}

  // Makes the searcher if this is its first use. Each thread may ask for its own at any time.
  [[nodiscard]] Searcher& searcher(std::size_t index) {
    if (!searchers[index]) searchers[index] = std::make_unique<Searcher>(table);
    return *searchers[index];
  }

  // Forgets all earlier searches.
  void clear() {
    table.clear();
    for (const auto& each : searchers) {
      if (each) each->forget();
    }
  }

  HashTable table;
  std::vector<std::unique_ptr<Searcher>> searchers;  // null until searcher() makes them
};

}  // namespace pyengine
