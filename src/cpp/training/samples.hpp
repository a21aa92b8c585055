// Positions laid out for training: the features of every cell that matters, and the targets.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "board/position.hpp"

namespace pyengine {

struct SampleCell {
  // For the network: the shapes of the cell's four lines. For the pattern tables: the mover's code
  // and the waiter's.
  std::array<std::uint16_t, kDirections> features;
  // For the last two stones: an index into one context of NearWeights, or kNotNear.
  std::array<std::uint8_t, 2> near;
  std::uint8_t x;
  std::uint8_t y;

  static constexpr std::uint8_t kNotNear = 255;
};

struct Sample {
  static constexpr float kUnknown = -1;  // a target or a draw that teaches nothing

  std::uint32_t first = 0;  // of its cells
  int cells = 0;
  int moves = 0;  // the first cells are the moves to choose from, the best one first; or none
  int width = 0;
  int height = 0;
  int mover = kBlack;
  int value_context = 0;
  int move_context = 0;
  int room = 0;      // see room_of()
  float target = 0;  // the mover's expected share of the points
  float draw = 0;    // the chance that the game was drawn
};

// A move of a game, and what is to be learned from the position before it.
struct Lesson {
  Cell played = kNoCell;
  Cell best = kNoCell;  // kNoCell if the position teaches no move
  float target = 0;
  float draw = 0;
};

class Samples {
 public:
  explicit Samples(bool for_network);

  // Adds those of a game's positions that a search would evaluate. Throws std::invalid_argument
  // if a move is illegal.
  void add_game(Board board, std::span<const Lesson> lessons);

  [[nodiscard]] bool for_network() const { return for_network_; }
  [[nodiscard]] std::size_t size() const { return samples_.size(); }
  [[nodiscard]] const Sample& at(std::size_t index) const { return samples_.at(index); }
  [[nodiscard]] std::span<const SampleCell> cells(const Sample& sample) const {
    return {cells_.data() + sample.first, static_cast<std::size_t>(sample.cells)};
  }

 private:
  void add_position(const Lesson& lesson, bool must_block);
  [[nodiscard]] SampleCell describe(Cell cell) const;

  std::unique_ptr<Position> position_;
  std::vector<std::uint16_t> codes_;  // of each quad
  std::vector<Sample> samples_;
  std::vector<SampleCell> cells_;
  bool for_network_;
};

}  // namespace pyengine
