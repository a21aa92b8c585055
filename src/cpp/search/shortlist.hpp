// A position's likeliest moves, kept from one visit to the next. Scoring every move in the crop
// costs as much as three evaluations, and a shallow node tries only the first few.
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

// One cache line.
class alignas(64) Shortlist {
 public:
  Key stamp = 0;

  // Keeps all the moves if they fit, or else those that score within `span` of the best. `doomed`
  // is what defences() said of them. `scores` needs room for MoveList::kSlack more.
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

  // The scores come back to the nearest quarter of a bit.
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
  alignas(16) std::array<std::uint16_t, kCapacity> items_{};  // steps below the best, and the cell
};

// One thread's most recent shortlists.
class Shortlists {
 public:
  Shortlists() : lists_(kCount) {}

  void clear() { epoch_ = mix(epoch_); }
  // Holds this position's list only if its stamp is stamp(key).
  [[nodiscard]] Shortlist& slot(Key key) { return lists_[key % kCount]; }
  [[nodiscard]] Key stamp(Key key) const { return key ^ epoch_; }

 private:
  static constexpr std::size_t kCount = 1 << 14;

  ZeroedArray<Shortlist> lists_;
  Key epoch_ = 1;
};

}  // namespace pyengine
