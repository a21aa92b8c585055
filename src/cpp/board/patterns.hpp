// What a stone would make on one line, for every possible surrounding.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "board/lines.hpp"
#include "board/shapes.hpp"
#include "board/types.hpp"

namespace pyengine {

// The names are those of five-in-a-row. For other line lengths a "four" is still one stone short
// of a win, and a "three" two short. X is our stone, O theirs, * the cell in question.
enum Pattern : std::uint8_t {
  kOccupied,  // or a wall
  kDead,
  kClosedOne,
  kOpenOne,
  kClosedTwo,
  kOpenTwo,  // the three open twos differ in how many cells turn them into an open three
  kWideTwo,
  kWidestTwo,
  kClosedThree,  // OXX*__   one more stone makes only a closed four
  kOpenThree,    // _X_X*_   one cell makes an open four
  kWideThree,    // __XX*__  several do
  kClosedFour,   // OXXX*_   one stone stops it
  kOpenFour,     // _XXX*_   none does
  kFive,
  kFoul,  // renju, Black: an overline, or two fours on this one line
  kPatternCount,
};

[[nodiscard]] constexpr bool is_open_three(Pattern p) { return p == kOpenThree || p == kWideThree; }
[[nodiscard]] constexpr bool is_four(Pattern p) { return p == kClosedFour || p == kOpenFour; }

// A line's threats as bits, so that four lines combine by logic alone. Black has the low nibble
// of a byte and White the high one.
enum LineBit : std::uint8_t {
  kLineThreat = 1,  // an open three or any four
  kLineFour = 2,
  kLineOpenFour = 4,
  kLineFive = 8,
};

[[nodiscard]] constexpr unsigned for_color(unsigned bits, Color color) {
  return bits << (4 * color);
}

// The centre cell is part of a key, so stones and walls come out as zero with no test.
class PatternTable {
 public:
  // The shared, constant table for a game's rule and line length, built on first use.
  [[nodiscard]] static const PatternTable& of(const Variant& variant);

  explicit PatternTable(const Variant& variant);

  // Both colours' LineBits, a nibble each, by line_key().
  [[nodiscard]] const std::uint8_t* threats() const { return threats_.data(); }

  // What a move looks up goes by Shape, or by line_key() if the game reaches further than those.
  [[nodiscard]] unsigned index(Window window) const {
    return reach_ == kShapeReach ? shape_of(window) : line_key(window, reach_);
  }
  [[nodiscard]] const std::uint8_t* threats_by_index() const {
    return (reach_ == kShapeReach ? shape_threats_ : threats_).data();
  }
  // Both colours' patterns, a nibble each.
  [[nodiscard]] const std::uint8_t* patterns_by_index() const {
    return (reach_ == kShapeReach ? shape_patterns_ : patterns_).data();
  }

  // What `color` would make at a window's centre.
  [[nodiscard]] Pattern at(Window window, Color color) const {
    return static_cast<Pattern>((patterns_[line_key(window, reach_)] >> (4 * color)) & 15);
  }

 private:
  int reach_;
  std::vector<std::uint8_t> patterns_;
  std::vector<std::uint8_t> threats_;
  std::vector<std::uint8_t> shape_patterns_;
  std::vector<std::uint8_t> shape_threats_;
};

class Classifier;

// Answers as PatternTable::at() does, but works out each line when it is first met. That is slower
// in a search, and needs no milliseconds and megabytes for a table first. It is for one thread.
class PatternMemo {
 public:
  [[nodiscard]] static const PatternMemo& of(const Variant& variant);

  explicit PatternMemo(const Variant& variant);

  [[nodiscard]] Pattern at(Window window, Color color) const;

 private:
  int reach_;
  std::array<std::unique_ptr<Classifier>, 2> classifiers_;  // by colour
};

// What a Board's fouls and threats are judged by. In a browser that is done on the page's own
// thread, which must not be held while a table is built.
#if defined(__wasm__) && !defined(_REENTRANT)
using RefereePatterns = PatternMemo;
#else
using RefereePatterns = PatternTable;
#endif

}  // namespace pyengine
