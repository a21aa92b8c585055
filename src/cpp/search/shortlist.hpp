// A cache of each position's likeliest moves. Running the policy on every move near the stones
// costs as much as three evaluations, yet a shallow node searches only the first few, and iterative
// deepening comes back to it again and again.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "base/zeroed.hpp"
#include "board/cells.hpp"
#include "board/position.hpp"
#include "eval/context.hpp"

namespace pyengine {

// Up to 24 moves of one position, with their scores, in one cache line.
class alignas(64) Shortlist {
 public:
  Key stamp = 0;

  // Keeps all the moves if they fit, or else those that score within `span` of the best. If the
  // moves are defences, `doomed` is the plies in which all others lose, and otherwise 0. `scores`
  // needs room for MoveList::kSlack more.
  void fill(const MoveList& moves, std::int32_t* scores, int span, int doomed) {
    const int count = moves.size();
    std::fill_n(scores + count, MoveList::kSlack, INT32_MIN);
    simd::I32 highest = simd::I32{} + INT32_MIN;
    for (int i = 0; i < count; i += simd::kLanes32) {
      highest = simd::max(highest, simd::load<simd::I32>(scores + i));
    }
    const int best = simd::max_lane(highest);
    complete_ = count <= kCapacity;
    doomed_ = static_cast<std::uint8_t>(doomed);

    MoveList places;
    for (int least = complete_ ? INT32_MIN : best - span;; least += kScorePerBit / 2) {
      for (int at = 0; at < count; at += 64) {
        std::uint64_t above = 0;
        for (int i = 0; i < std::min(64, count - at); i += simd::kLanes32) {
          above |= simd::lane_bits(simd::load<simd::I32>(scores + at + i) > least) << i;
        }
        places.add_bits(above, at);
      }
      if (places.size() <= kCapacity || least + kScorePerBit >= best) break;
      places.clear();
    }
    count_ = static_cast<std::uint8_t>(std::min(places.size(), kCapacity));
    for (int i = 0; i < count_; ++i) {
      const int steps = std::min((best - scores[places[i]] + kStep / 2) / kStep, kMostSteps);
      items_[i] = static_cast<std::uint16_t>(steps << kCellBits | moves[places[i]]);
    }
  }

  // The scores come back relative to the best, and rounded to a multiple of kStep.
  void unpack(MoveList& moves, std::int32_t* scores) const {
    std::array<std::int16_t, kCapacity> cells{};
    for (int i = 0; i < kCapacity; ++i) {
      cells[i] = static_cast<std::int16_t>(items_[i] & kCellMask);
      scores[i] = -kStep * (items_[i] >> kCellBits);
    }
    moves.assign(cells, count_);
  }

  [[nodiscard]] bool contains(Cell cell) const {
    return std::any_of(items_.begin(), items_.begin() + count_,
                       [&](int item) { return (item & kCellMask) == cell; });
  }
  [[nodiscard]] int doomed() const { return doomed_; }
  [[nodiscard]] bool has_every_defence() const { return doomed_ != 0 && complete_; }

 private:
  static constexpr int kCapacity = 24;
  static constexpr int kStep = kScorePerBit / 4;
  static constexpr int kMostSteps = (1 << (16 - kCellBits)) - 1;

  std::uint8_t count_ = 0;
  std::uint8_t doomed_ = 0;
  bool complete_ = false;
  alignas(16)
      std::array<std::uint16_t, kCapacity> items_{};  // kSteps below the best move, then the cell
};

// One thread's cache of shortlists. A new one always replaces the old one in its slot.
class Shortlists {
 public:
  Shortlists() : lists_(kCount) {}

  void clear() { epoch_ = mix(epoch_); }
  // The slot holds this position's list only if the list's stamp equals stamp(key).
  [[nodiscard]] Shortlist& slot(Key key) { return lists_[key % kCount]; }
  [[nodiscard]] Key stamp(Key key) const { return key ^ epoch_; }

 private:
  static constexpr std::size_t kCount = 1 << 14;

  ZeroedArray<Shortlist> lists_;
  Key epoch_ = 1;
};

}  // namespace pyengine
