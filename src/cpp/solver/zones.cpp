#include "solver/zones.hpp"

#include <algorithm>
#include <stdexcept>

namespace pyengine {

namespace {

void flip_bit(FieldSet& cells, Cell cell) { cells[cell >> 6] ^= std::uint64_t{1} << (cell & 63); }

// Is there a line from this cell, with a point inside the fence?
bool starts_line(const Field& field, Cell first, int step) {
  bool fenced = false;
  for (int i = 0; i < field.connect(); ++i) {
    if (field.is_wall(first + i * step)) return false;
    fenced = fenced || field.is_fenced(first + i * step);
  }
  return fenced;
}

}  // namespace

void Zones::reset(const Field& root) {
  winner_key_ = 0;
  loser_stones_ = {};
  depth_ = 0;
  const int size = kCounts * line_words_;
  tallies_.assign(static_cast<std::size_t>(size), 0);
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    tallies_[line / 64] |= std::uint64_t{1} << (line % 64);
  }
  for (Cell cell = 0; cell < root.size(); ++cell) {
    if (root.is_empty(cell) || root.is_wall(cell)) continue;
    make(cell, root.holds(cell, kBlack) ? kBlack : kWhite);
    std::copy_n(tally(1), size, tally(0));
    depth_ = 0;
  }
}

Zones::Zones(const Field& field)
    : connect_(field.connect()), winner_(field.winner()), cell_words_((field.size() + 63) / 64) {
  if (cell_words_ >= kFieldWords) throw std::invalid_argument("the fence is too wide");
  for (Cell cell = 0; cell < field.size(); ++cell) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const int step = field.step(direction);
      if (!starts_line(field, cell, step)) continue;
      lines_.push_back({static_cast<std::int16_t>(cell), static_cast<std::int16_t>(step)});
    }
  }
  line_words_ = static_cast<int>(lines_.size() / 64) + 1;
  through_.assign(std::size_t{64} * cell_words_ * line_words_, 0);
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    for (int i = 0; i < connect_; ++i) {
      const std::size_t cell = lines_[line].first + i * lines_[line].step;
      through_[cell * line_words_ + line / 64] |= std::uint64_t{1} << (line % 64);
    }
  }
  reset(field);
}

void Zones::make(Cell cell, Color color) {
  const int words = line_words_;
  const std::size_t needed = static_cast<std::size_t>(depth_ + 2) * kCounts * words;
  if (tallies_.size() < needed) tallies_.resize(needed);
  const std::uint64_t* __restrict const lines = through(cell);
  const std::uint64_t* __restrict from = tally(depth_);
  std::uint64_t* __restrict to = tally(++depth_);
  if (color == winner_) {
    winner_key_ ^= mix(mix(cell + 1));
    for (int count = 0; count < kCounts; ++count, from += words, to += words) {
      for (int i = 0; i < words; ++i) to[i] = from[i] & ~lines[i];
    }
    return;
  }
  flip_bit(loser_stones_, cell);
  std::copy_n(from, words, to);
  for (int count = 1; count < kCounts; ++count, from += words, to += words) {
    for (int i = 0; i < words; ++i) to[words + i] = from[words + i] | (from[i] & lines[i]);
  }
}

void Zones::unmake(Cell cell, Color color) {
  --depth_;
  if (color == winner_) {
    winner_key_ ^= mix(mix(cell + 1));
  } else {
    flip_bit(loser_stones_, cell);
  }
}

void Zones::clear(Zone& zone) const { std::fill_n(zone.words.begin(), words(), 0); }

void Zones::unite(Zone& zone, const Zone& other) const {
  for (int i = 0, count = words(); i < count; ++i) zone.words[i] |= other.words[i];
}

void Zones::forbid_new_fours(Zone& zone) const {
  const int words = line_words_;
  for (int margin = 0; margin < Zone::kMargins; ++margin) {
    const int count = std::max(0, connect_ - 2 - margin);
    const std::uint64_t* const lines =
        &tallies_[static_cast<std::size_t>(depth_ * kCounts + count) * words];
    std::uint64_t* const set = &zone.words[cell_words_ + margin * words];
    for (int i = 0; i < words; ++i) set[i] |= lines[i];
  }
}

void Zones::spend_one(Zone& zone) const {
  std::uint64_t* const sets = &zone.words[cell_words_];
  const int kept = (Zone::kMargins - 1) * line_words_;
  std::copy_n(sets + line_words_, kept, sets);
  // A line that holds a winner's stone can never matter.
  std::copy_n(&tallies_[static_cast<std::size_t>(depth_) * kCounts * line_words_], line_words_,
              sets + kept);
}

void Zones::add_cells(const std::uint64_t* lines, FieldSet& cells) const {
  for (int word = 0; word < line_words_; ++word) {
    for_each_bit(lines[word], 64 * word, [&](int number) {
      const Line line = lines_[number];
      for (int i = 0; i < connect_; ++i) add_to(cells, line.first + i * line.step);
    });
  }
}

FieldSet Zones::relevant(const Zone& zone) const {
  FieldSet cells{};
  std::copy_n(zone.words.begin(), cell_words_, cells.begin());
  add_cells(&zone.words[cell_words_], cells);
  return cells;
}

FieldSet Zones::on_lines_with(int stones) const {
  FieldSet cells{};
  add_cells(&tallies_[static_cast<std::size_t>(depth_ * kCounts + stones) * line_words_], cells);
  return cells;
}

bool Zones::allows(const std::uint64_t* zone, const FieldSet& stones) const {
  std::array<const std::uint64_t*, kMaxSide> lines{};
  std::size_t count = 0;
  for (int word = 0; word < cell_words_; ++word) {
    if (stones[word] == 0) continue;
    if ((stones[word] & zone[word]) != 0) return false;
    if (count + std::popcount(stones[word]) > lines.size()) return false;
    for_each_bit(stones[word], 64 * word, [&](Cell cell) { lines[count++] = through(cell); });
  }
  const std::uint64_t* const sets = zone + cell_words_;
  for (int i = 0; i < line_words_ && count != 0; ++i) {
    // The lines that get at least one, two, three and four of the stones.
    std::uint64_t one = 0;
    std::uint64_t two = 0;
    std::uint64_t three = 0;
    std::uint64_t four = 0;
    for (std::size_t stone = 0; stone < count; ++stone) {
      const std::uint64_t on = lines[stone][i];
      four |= three & on;
      three |= two & on;
      two |= one & on;
      one |= on;
    }
    const std::uint64_t exceeded =
        (one & sets[i]) | (two & sets[line_words_ + i]) | (three & sets[2 * line_words_ + i]);
    if ((exceeded | four) != 0) return false;
  }
  return true;
}

void Zones::discount(Zone& zone, const FieldSet& stones) const {
  const int words = line_words_;
  std::uint64_t* const sets = &zone.words[cell_words_];
  const std::uint64_t* const live = &tallies_[static_cast<std::size_t>(depth_) * kCounts * words];
  for (int word = 0; word < cell_words_; ++word) {
    for_each_bit(stones[word], 64 * word, [&](Cell cell) {
      const std::uint64_t* const lines = through(cell);
      for (int i = 0; i < words; ++i) {
        sets[i] |= sets[words + i] & lines[i];
        sets[words + i] |= sets[2 * words + i] & lines[i];
        sets[2 * words + i] |= live[i] & lines[i];
      }
    });
  }
}

}  // namespace pyengine
