#include "training/samples.hpp"

#include <cstdlib>
#include <stdexcept>

#include "board/tactics.hpp"
#include "eval/network_weights.hpp"
#include "eval/pattern_eval.hpp"
#include "search/fours.hpp"

namespace pyengine {
namespace {

// Every cell that has a stone on one of its lines. Training keeps the others worth nothing.
constexpr Crop kInfluence{.margin = 2, .rays = kShapeReach};

std::uint8_t near_index(const Position& position, Cell cell, int back) {
  const Cell stone = position.move_to(position.ply() - back);
  if (stone == kNoCell) return SampleCell::kNotNear;
  const int dx = std::abs(position.variant().x(cell) - position.variant().x(stone));
  const int dy = std::abs(position.variant().y(cell) - position.variant().y(stone));
  if (std::max(dx, dy) >= kNearSpan) return SampleCell::kNotNear;
  return static_cast<std::uint8_t>((back * kNearSpan + dy) * kNearSpan + dx);
}

}  // namespace

Samples::Samples(bool for_network)
    : position_(std::make_unique<Position>()),
      codes_(codes_of_quads()),
      for_network_(for_network) {}

void Samples::add_game(Board board, std::span<const Lesson> lessons) {
  const Variant variant = board.variant();
  position_->reset(board, kInfluence);
  for (const Lesson& lesson : lessons) {
    if (position_->ply() >= kMaxPly / 2) position_->reset(board, kInfluence);  // room for fours
    if (board.push(variant.x(lesson.played), variant.y(lesson.played)) != Refusal::kNone) {
      throw std::invalid_argument("a game to learn from has an illegal move");
    }
    const Forced forced = judge(*position_);
    // A search evaluates no other. But it reports the chance of a draw where a four is to be
    // blocked.
    if (forced.move == kNoCell || (forced.plies == 0 && lesson.draw >= 0 && for_network_)) {
      add_position(lesson, forced.move != kNoCell);
    }
    position_->make(lesson.played);
    position_->scan();
  }
}

void Samples::add_position(const Lesson& lesson, bool must_block) {
  Position& position = *position_;
  // A leaf looks for a win by fours as well, so its value is only needed where there is none.
  const bool needs_value = !must_block && FoursSearch(position).find().plies == 0;
  Sample sample{.first = static_cast<std::uint32_t>(cells_.size()),
                .width = position.variant().width(),
                .height = position.variant().height(),
                .mover = position.turn(),
                .value_context = value_context(position),
                .move_context = move_context(position),
                .room = room_of(position.empty_cells()),
                .target = needs_value ? lesson.target : Sample::kUnknown,
                .draw = lesson.draw};
  CellSet added;
  const auto add = [&](Cell cell) {
    if (added.contains(cell)) return;
    added.add(cell);
    cells_.push_back(describe(cell));
    ++sample.cells;
  };

  MoveList moves;
  if (!must_block) candidates(position, moves);
  if (moves.size() > 1 && moves.contains(lesson.best)) {
    add(lesson.best);
    for (const Cell cell : moves) add(cell);
    sample.moves = moves.size();
  }
  const CellSet& region = position.region();
  for (int word = 0; word < position.variant().words(); ++word) {
    for_each_bit(region.words[word] & position.empty().words[word], 64 * word, add);
  }
  samples_.push_back(sample);
}

SampleCell Samples::describe(Cell cell) const {
  const Position& position = *position_;
  const Color us = position.turn();
  const Windows windows = position.lines().windows(cell);
  SampleCell described{.features = {},
                       .near = {near_index(position, cell, 0), near_index(position, cell, 1)},
                       .x = static_cast<std::uint8_t>(position.variant().x(cell)),
                       .y = static_cast<std::uint8_t>(position.variant().y(cell))};
  if (for_network_) {
    for (int direction = 0; direction < kDirections; ++direction) {
      described.features[direction] =
          static_cast<std::uint16_t>(first_row(direction) + shape_of(windows[direction]));
    }
    return described;
  }
  for (const Color color : {us, !us}) {
    unsigned quad = 0;
    for (const Window window : windows) quad = quad << 4 | position.table().at(window, color);
    described.features[color == us ? 0 : 1] = codes_[quad];
  }
  return described;
}

}  // namespace pyengine
