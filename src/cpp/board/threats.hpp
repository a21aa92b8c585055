// The vector pass: every threat of both colours, from the four pattern planes, without a branch.
#pragma once

#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "board/cells.hpp"
#include "board/patterns.hpp"

namespace pyengine {

// One byte of LineBits per cell, for each direction.
using Planes = std::array<CellArray<std::uint8_t>, kDirections>;

// What a stone on a cell would make, over all four lines. A cell can be several of these.
enum Threat : std::uint8_t {
  kDouble = 1,                   // two lines, each an open three or a four
  kFour = 2,                     // any four
  kFourThree = kDouble | kFour,  // a four, and an open three or another four
  kUnstoppable = 4,              // an open four, or two fours
  kWin = 8,                      // a five
};

class Threats {
 public:
  // Judges the cells from `first` up to `last`, both multiples of 64. No threat may lie outside.
  PYENGINE_INLINE void scan(const Planes& planes, int first, int last) {
    using simd::U64;
    constexpr std::uint64_t kEach = 0x1111111111111111;  // one bit per colour and cell
    first_ = first;
    last_ = last;
    U64 seen{};
    U64 four_threes{};
    for (int at = first; at < last; at += simd::kBytes) {
      const auto a = simd::load<U64>(&planes[0][at]);
      const auto b = simd::load<U64>(&planes[1][at]);
      const auto c = simd::load<U64>(&planes[2][at]);
      const auto d = simd::load<U64>(&planes[3][at]);
      const U64 any = a | b | c | d;
      const U64 two = (a & b) | (c & (a | b)) | (d & (a | b | c));
      const U64 threats = (any & ~kEach) | (two & kEach) | ((two + two) & (kEach * kUnstoppable));
      simd::store(&cells_[at], threats);
      seen |= threats;
      four_threes |= threats & (threats >> 1);
    }
    // Pack both accumulators into 16-bit lanes, so that one reduction serves.
    constexpr std::uint64_t kLow = 0x00FF00FF00FF00FF;
    four_threes &= kEach;
    std::uint64_t all = simd::or_lanes(((seen | (seen >> 8)) & kLow) |
                                       ((four_threes | (four_threes << 8)) & ~kLow));
    all |= all >> 32;
    summary_ = static_cast<std::uint16_t>(all | (all >> 16));
  }

  // Is there any such cell?
  [[nodiscard]] bool any(Color color, Threat threat) const {
    return (summary_ & for_color(summary_bit(threat), color)) != 0;
  }

  [[nodiscard]] bool at(Cell cell, Color color, Threat threat) const {
    const unsigned bits = for_color(threat, color);
    return cell >= first_ && cell < last_ && (cells_[cell] & bits) == bits;
  }

  // Calls visit(cell) for each such cell, in reading order.
  template <typename Visit>
  PYENGINE_INLINE void for_each(Color color, Threat threat, Visit&& visit) const {
    for (int at = first_; at < last_; at += 64) for_each_bit(word(at, color, threat), at, visit);
  }

  // The first such cell that passes the test, or kNoCell.
  template <typename Test>
  [[nodiscard]] PYENGINE_INLINE Cell find(Color color, Threat threat, Test&& test) const {
    for (int at = first_; at < last_; at += 64) {
      for (std::uint64_t bits = word(at, color, threat); bits != 0; bits &= bits - 1) {
        const Cell cell = at + std::countr_zero(bits);
        if (test(cell)) return cell;
      }
    }
    return kNoCell;
  }

  [[nodiscard]] Cell first(Color color, Threat threat) const {
    return find(color, threat, [](Cell) { return true; });
  }

  // Renju: clears Black's threats on the cells that fail `is_legal`, and marks them as fouls.
  // Black's double threes, all fouls or false, go too.
  template <typename Test>
  void remove_fouls(Test&& is_legal) {
    fouls_.clear();
    if (!any(kBlack, kDouble) && !any(kBlack, kUnstoppable)) return;
    for (int at = first_; at < last_; at += 64) {
      for_each_bit(word(at, kBlack, kDouble) | word(at, kBlack, kUnstoppable), at, [&](Cell cell) {
        if (!is_legal(cell)) {
          cells_[cell] &= for_color(15, kWhite);
          fouls_.add(cell);
        } else if ((cells_[cell] & kFour) == 0) {
          cells_[cell] &= static_cast<std::uint8_t>(~kDouble);
        }
      });
    }
    for (const Threat threat : {kDouble, kFour, kFourThree, kUnstoppable}) {
      if (first(kBlack, threat) == kNoCell) summary_ &= ~summary_bit(threat);
    }
  }

  // Black's forbidden cells, after remove_fouls().
  [[nodiscard]] const MoveList& fouls() const { return fouls_; }

 private:
  [[nodiscard]] static constexpr unsigned summary_bit(Threat threat) {
    return threat == kFourThree ? 0x100U : unsigned{threat};
  }

  [[nodiscard]] PYENGINE_INLINE std::uint64_t word(int at, Color color, Threat threat) const {
    const auto bits = static_cast<std::uint8_t>(for_color(threat, color));
    std::uint64_t found = 0;
    for (int i = 0; i < 64; i += simd::kBytes) {
      found |= simd::having(simd::load<simd::U8>(&cells_[at + i]), bits) << i;
    }
    return found;
  }

  alignas(64) std::array<std::uint8_t, kMaxCells> cells_{};
  unsigned summary_ = 0;
  int first_ = 0;
  int last_ = 0;
  MoveList fouls_{};
};

}  // namespace pyengine
