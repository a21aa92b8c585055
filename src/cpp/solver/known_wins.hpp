// The wins that the prover has found, filed under the winner's stones alone, so that one is found
// again when the loser's stones differ. The oldest are forgotten first.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "proof/strategy.hpp"
#include "solver/zones.hpp"

namespace pyengine {

// The position is always the one that the Zones stand at, with the winner to move.
class KnownWins {
 public:
  KnownWins(const Zones& zones, std::size_t most_bytes);

  void add(Win win, const Zone& zone);
  // A win from a position with fewer of the loser's stones, whose zone allows the others. It is by
  // `step`, unless that is kNoStep.
  [[nodiscard]] std::optional<Win> find(Step step, Zone& zone);
  // Steps that won with the loser's stones placed differently, the likeliest to win here first.
  [[nodiscard]] std::vector<Step> similar(std::size_t most);

 private:
  // Entries are numbered from 1 as they are added, and each is on two chains, newest first.
  enum Chain : std::uint8_t { kByStep, kByStones };

  struct Entry {
    Key stones = 0;
    Win win;
    std::array<std::uint64_t, 2> older{};
  };

  [[nodiscard]] std::uint64_t& newest(Key stones, Step step);
  [[nodiscard]] bool holds(std::uint64_t number) const {
    return number != 0 && number + capacity_ > added_;
  }
  [[nodiscard]] Entry& entry(std::uint64_t number) { return entries_[(number - 1) % capacity_]; }
  // The entry's zone, and then the loser's stones.
  [[nodiscard]] std::uint64_t* words_of(std::uint64_t number) {
    return &words_[(number - 1) % capacity_ * stride_];
  }
  // The loser's stones that an entry lacks. False if it has any that are not on the board.
  bool added_since(const std::uint64_t* words, FieldSet& added) const;
  std::uint64_t append(Win win);
  void link(std::uint64_t number);

  const Zones& zones_;
  std::size_t stride_;
  std::size_t capacity_;
  std::uint64_t added_ = 0;
  std::vector<Entry> entries_;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> heads_;
};

}  // namespace pyengine
