// Writes a win down without zones, and so under any rule, checking it on the way: the winner's
// moves come from an oracle, and the loser gets every defence, wherever on the board it lies. It
// leaves its wins in the hash table, for a later search to improve on.
//
// A step is [move, plies, count] and `count` pairs of [reply, offset of the next step], in board
// indices, the most natural reply first. A reply that is not listed loses to short_win().
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "board/position.hpp"
#include "search/hash_table.hpp"

namespace pyengine {

class ProofWriter {
 public:
  // A winning move in the position as it stands; or kNoCell, to give up.
  using Oracle = std::function<Cell()>;

  ProofWriter(Position& position, HashTable& table, Oracle oracle, std::size_t most_bytes,
              bool fours_only)
      : position_(position),
        table_(table),
        oracle_(std::move(oracle)),
        most_bytes_(most_bytes),
        fours_only_(fours_only) {}

  // The first step's offset, or nothing. A loss starts with a step whose move is -1.
  // `plies` is the length that the oracle's moves are known to keep to.
  [[nodiscard]] std::optional<int> write(bool mover_wins, int plies = kMaxPly);
  [[nodiscard]] std::vector<std::int32_t>& steps() { return steps_; }

 private:
  [[nodiscard]] std::optional<int> attack();
  [[nodiscard]] std::optional<int> defend(Cell after);
  int add_step(Cell move, int plies, const std::vector<std::int32_t>& replies);

  Position& position_;
  HashTable& table_;
  Oracle oracle_;
  std::size_t most_bytes_;
  bool fours_only_;
  int last_ply_ = 0;
  std::vector<std::int32_t> steps_;
  std::unordered_map<Key, int> written_;
};

}  // namespace pyengine
