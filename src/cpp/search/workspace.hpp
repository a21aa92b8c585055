#pragma once

#include <memory>
#include <vector>

#include "search/hash_table.hpp"
#include "search/searcher.hpp"

namespace pyengine {

// What outlives one search.
struct Workspace {
  Workspace(int threads, std::size_t hash_mb) : table(hash_mb) {
    for (int i = 0; i < threads; ++i) searchers.push_back(std::make_unique<Searcher>(table));
  }

  HashTable table;
  std::vector<std::unique_ptr<Searcher>> searchers;
};

}  // namespace pyengine
