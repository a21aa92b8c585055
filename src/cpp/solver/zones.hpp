// Relevance zones, for freestyle: where more of the loser's stones would leave a win unchanged.
//
// A line is a run of `connect` cells. Its margin is how many stones the loser may add to it before
// it could give the loser a four that the win did not allow for. A zone is the cells that the win
// uses, and three nested sets of lines: those with a margin of 0, at most 1, and at most 2. Every
// other line counts as having 3. docs/proofs.md has the argument.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "board/position.hpp"
#include "proof/field.hpp"

namespace pyengine {

constexpr int kFieldWords = 80;  // enough for the cells of a plane case

// A bit for each cell of a Field. Only the first Zones::cell_words() are set.
using FieldSet = std::array<std::uint64_t, kFieldWords>;

inline void add_to(FieldSet& cells, Cell cell) {
  cells[cell >> 6] |= std::uint64_t{1} << (cell & 63);
}

// The words of a zone: the cells, then each set of lines. Only the first Zones::words() are set.
struct Zone {  // NOLINT(*-member-init)
  static constexpr int kMargins = 3;
  static constexpr int kLineWords = kDirections * kFieldWords;

  void use(Cell cell) { words[cell >> 6] |= std::uint64_t{1} << (cell & 63); }

  std::array<std::uint64_t, kFieldWords + kMargins * kLineWords> words;
};

// Follows the stones of a Field, and does the arithmetic of zones on it.
class Zones {
 public:
  // Throws std::invalid_argument if the field is too large.
  explicit Zones(const Field& field);
  // `root` has the shape of that field.
  void reset(const Field& root);
  void make(Cell cell, Color color);
  void unmake(Cell cell, Color color);

  [[nodiscard]] int words() const { return cell_words_ + Zone::kMargins * line_words_; }
  [[nodiscard]] int cell_words() const { return cell_words_; }
  // A hash of the winner's stones alone.
  [[nodiscard]] Key winner_key() const { return winner_key_; }
  [[nodiscard]] const FieldSet& loser_stones() const { return loser_stones_; }

  void clear(Zone& zone) const;
  void unite(Zone& zone, const Zone& other) const;
  // Narrows the margins so that the loser gets no four that it does not have now.
  void forbid_new_fours(Zone& zone) const;
  // Takes one from each margin, for a reply that was not looked at.
  void spend_one(Zone& zone) const;
  // The cells where even one more stone matters: those used, and those of lines with no margin.
  [[nodiscard]] FieldSet relevant(const Zone& zone) const;
  // The cells of the lines that have so many of the loser's stones, and none of the winner's.
  [[nodiscard]] FieldSet on_lines_with(int stones) const;
  // Does the zone with these words allow all of these stones at once?
  [[nodiscard]] bool allows(const std::uint64_t* zone, const FieldSet& stones) const;
  // What is left of a zone once stones that it allows are on the board.
  void discount(Zone& zone, const FieldSet& stones) const;

 private:
  // A tally holds, for n from 0 up, the lines with no winner's stone and at least n of the loser's.
  static constexpr int kCounts = kMaxConnect - 1;

  struct Line {
    std::int16_t first;
    std::int16_t step;
  };

  void add_cells(const std::uint64_t* lines, FieldSet& cells) const;
  [[nodiscard]] const std::uint64_t* through(Cell cell) const {
    return &through_[static_cast<std::size_t>(cell) * line_words_];
  }
  [[nodiscard]] std::uint64_t* tally(int depth) {
    return &tallies_[static_cast<std::size_t>(depth) * kCounts * line_words_];
  }

  int connect_;
  Color winner_;
  std::vector<Line> lines_;
  std::vector<std::uint64_t> through_;  // for each cell, the lines that it is on
  std::vector<std::uint64_t> tallies_;  // one for each move made
  FieldSet loser_stones_{};
  Key winner_key_ = 0;
  int depth_ = 0;
  int cell_words_ = 0;
  int line_words_ = 0;
};

}  // namespace pyengine
