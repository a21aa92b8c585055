// The engine as the prover's adviser: it names the move to try where nothing cheaper has won.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "search/request.hpp"
#include "search/searcher.hpp"

namespace pyengine {

struct Advice {
  std::uint64_t effort = 0;  // the nodes that it rests on
  Cell move = kNoCell;
  int score = 0;
};

class Adviser {
 public:
  // Told of the nodes searched since it was last called. False ends the search.
  using Spend = std::function<bool(std::uint64_t)>;

  Adviser(const Settings& settings, HashTable& table, Spend spend)
      : settings_(settings), table_(table), spend_(std::move(spend)) {}

  // Searches twice as long as for the `earlier` advice, and longer the less clear the win is, down
  // to a score of `floor`. A `favourite` that clearly wins is taken without a look at the others.
  // It names none of the `refused`, and so may have no move to name.
  [[nodiscard]] Advice advise(const Board& board, const Advice& earlier, int floor, Cell favourite,
                              const std::vector<Cell>& refused);

 private:
  [[nodiscard]] Advice search(const Board& board, const Request& request, std::uint64_t least,
                              int floor);

  const Settings& settings_;
  HashTable& table_;
  Spend spend_;
  std::unique_ptr<Searcher> searcher_;  // made when it is first needed
};

}  // namespace pyengine
