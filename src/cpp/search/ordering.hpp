// Move ordering: the evaluation's move scores, sharpened by what the search has seen.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "board/cells.hpp"
#include "eval/context.hpp"
#include "search/score.hpp"

namespace pyengine {

// Adds to a running score, by less the nearer it is to the limit on that side.
template <int kLimit>
void pull(std::int16_t& entry, int bonus) {
  entry = static_cast<std::int16_t>(entry + bonus - entry * std::abs(bonus) / kLimit);
}

// How often each cell has been the best move of late.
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

// Hands out scored moves, best first. Each is one integer, score above cell, so the order is total
// and the next move is the largest one below the last: a vector maximum, with nothing to sort.
class MoveQueue {
 public:
  struct Item {
    Cell move;
    int surprise;  // -log2 of the move's probability, in 64ths of a bit
  };

  MoveQueue() = default;
  // Takes over `scores`, which needs room for MoveList::kSlack more than there are moves.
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
    U32 total{};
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
