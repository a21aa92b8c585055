// Move ordering: by the policy (the evaluation's score for each move) plus the history heuristic.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "board/cells.hpp"
#include "eval/context.hpp"
#include "search/score.hpp"

namespace pyengine {

// The usual "gravity" update of a history entry: the nearer the entry is to +-kLimit, the less a
// bonus in that direction adds, so it never passes the limit.
template <int kLimit>
void pull(std::int16_t& entry, int bonus) {
  entry = static_cast<std::int16_t>(entry + bonus - entry * std::abs(bonus) / kLimit);
}

// The history heuristic: how often each cell has lately been the best move. It is kept apart by
// colour, and by whether the mover was under a threat.
class History {
 public:
  static constexpr int kLimitBits = 12;

  void clear() { cells_ = {}; }
  [[nodiscard]] const std::int16_t* of(Color color, bool threatened) const {
    return cells_[color][threatened ? 1 : 0].data();
  }
  void reward(Color color, bool threatened, Cell cell, int bonus) {
    pull<1 << kLimitBits>(cells_[color][threatened ? 1 : 0][cell], bonus);
  }

 private:
  std::array<std::array<std::array<std::int16_t, kMaxCells>, 2>, 2> cells_{};
};

// The move picker: hands out scored moves, best first. Each move is one integer, with its score in
// the high bits and its cell in the low ones, so there are no ties. The next move is the largest
// integer below the last one, which a vector maximum finds with no sorting.
class MoveQueue {
 public:
  struct Item {
    Cell move;
    int surprise;  // -64 * log2(the move's probability): 64 for a half, 128 for a quarter
  };

  MoveQueue() = default;
  // Overwrites `scores`, which must outlive the queue. It needs room for MoveList::kSlack more than
  // there are moves.
  MoveQueue(const MoveList& moves, std::int32_t* scores) : keys_(scores), count_(moves.size()) {
    using simd::I32;
    using simd::U32;
    const I32 none = I32{} + kNone;
    I32 highest = none;
    for (int i = 0; i < count_; i += simd::kLanes32) {
      const I32 score = simd::max(simd::min(simd::load<I32>(scores + i), I32{} + kScoreLimit),
                                  I32{} - kScoreLimit);
      const I32 key =
          score * (1 << kCellBits) + (simd::load_widened(moves.begin() + i) & kCellMask);
      const I32 keys = simd::lane_numbers() < count_ - i ? key : none;
      simd::store(scores + i, keys);
      highest = simd::max(highest, keys);
    }
    const int best = simd::max_lane(highest) >> kCellBits;
    U32 total{};  // the softmax's denominator: 2^(score / 64) summed, relative to the best
    for (int i = 0; i < count_; i += simd::kLanes32) {
      const auto below = simd::as<U32>(best - (simd::load<I32>(scores + i) >> kCellBits));
      total += ((128 - (below & 63)) << (kOddsBits - 7)) >> simd::min(below >> 6, U32{} + 31);
    }
    certain_ = best + log2_64(static_cast<std::uint32_t>(simd::sum_lanes(total))) -
               kOddsBits * kScorePerBit;
  }

  // The move is kNoCell when none is left.
  [[nodiscard]] PYENGINE_INLINE Item next() {
    const simd::I32 none = simd::I32{} + kNone;
    simd::I32 best = none;
    for (int i = 0; i < count_; i += simd::kLanes32) {
      const auto keys = simd::load<simd::I32>(keys_ + i);
      best = simd::max(best, keys < last_ ? keys : none);
    }
    last_ = simd::max_lane(best);
    if (last_ == kNone) return {.move = kNoCell, .surprise = 0};
    return {.move = last_ & kCellMask, .surprise = certain_ - (last_ >> kCellBits)};
  }

 private:
  static constexpr int kOddsBits = 20;
  static constexpr int kScoreLimit = 1 << 18;
  static constexpr std::int32_t kNone = INT32_MIN;

  const std::int32_t* keys_ = nullptr;
  int count_ = 0;
  int certain_ = 0;  // the score that a move with probability 1 would have
  std::int32_t last_ = INT32_MAX;
};

}  // namespace pyengine
