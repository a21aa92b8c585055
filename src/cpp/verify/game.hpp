// The rules of the game, written again for the checker.
#pragma once

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "certificate.hpp"

namespace verify {

constexpr Stone other(Stone stone) { return stone == kBlack ? kWhite : kBlack; }

// A board, and a count of the stones on each line. A line is `connect` points in a row.
class Game {
 public:
  explicit Game(const Claim& claim)
      : claim_(claim), board_(claim.board.size(), kEmpty), through_(claim.board.size()) {
    for (int point = 0; point < area(); ++point) {
      for (const Offset way : kWays) {
        if (along(point, way, claim.connect - 1) == kNone) continue;
        lines_.emplace_back();
        for (int i = 0; i < claim.connect; ++i) {
          lines_.back().push_back(along(point, way, i));
          through_[along(point, way, i)].push_back(static_cast<int>(lines_.size()) - 1);
        }
      }
    }
    counts_.assign(lines_.size(), 0);
    for (int point = 0; point < area(); ++point) {
      if (claim.board[point] != kEmpty) place(point, claim.board[point]);
    }
  }

  [[nodiscard]] int area() const { return static_cast<int>(board_.size()); }
  [[nodiscard]] const std::vector<Stone>& board() const { return board_; }
  [[nodiscard]] const std::vector<std::vector<int>>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<int>& lines_through(int point) const { return through_[point]; }
  // For each line: the loser's stones on it, plus kWinners for each of the winner's.
  [[nodiscard]] const std::vector<std::uint8_t>& counts() const { return counts_; }
  static constexpr int kWinners = 8;

  // The point `times` steps from this one, or kNone if that is off the board.
  [[nodiscard]] int along(int point, Offset way, int times = 1) const {
    const int x = point % claim_.width + way.x * times;
    const int y = point / claim_.width + way.y * times;
    return x < 0 || y < 0 || x >= claim_.width || y >= claim_.height ? kNone : y * claim_.width + x;
  }
  [[nodiscard]] Stone at(int point) const { return point == kNone ? kOffBoard : board_[point]; }

  void place(int point, Stone stone) {
    board_[point] = stone;
    count(point, weight(stone));
  }
  void lift(int point) {
    count(point, -weight(board_[point]));
    board_[point] = kEmpty;
  }

  // Does a stone here, whether or not it is placed yet, make a winning row?
  [[nodiscard]] bool wins(int point, Stone stone) const {
    const bool exact = claim_.rule == Rule::kStandard || has_fouls(stone);
    return std::ranges::any_of(kWays, [&](Offset way) {
      const int length = run(point, way, stone);
      return exact ? length == claim_.connect : length >= claim_.connect;
    });
  }

  // Two of the points where `stone` would win, with kNone for each that it does not have.
  [[nodiscard]] std::array<int, 2> winning_points(Stone stone) const {
    std::array<int, 2> found{kNone, kNone};
    for_each_line(counts_.data(), weight(stone) * (claim_.connect - 1), [&](int point) {
      if (board_[point] != kEmpty || point == found[0]) return;
      if (claim_.rule == Rule::kFreestyle || wins(point, stone)) found = {point, found[0]};
    });
    return found;
  }

  // Visits the points of each line that has this value in `values`.
  template <typename Visit>
  void for_each_line(const std::uint8_t* values, int value, Visit visit) const {
    const std::uint8_t* const end = values + lines_.size();
    for (const std::uint8_t* at = values; at < end; ++at) {
      at = static_cast<const std::uint8_t*>(std::memchr(at, value, end - at));
      if (at == nullptr) return;
      for (const int point : lines_[at - values]) visit(point);
    }
  }

  [[nodiscard]] bool is_legal(int point, Stone stone) {
    return at(point) == kEmpty && (!has_fouls(stone) || wins(point, stone) || !is_foul(point));
  }

  // A space, and the point as players write it: a1 is the top left, and aa follows z.
  [[nodiscard]] std::string name(int point) const {
    const int x = point % claim_.width;
    return std::string(x < 26 ? " " : " a") + static_cast<char>('a' + x % 26) +
           std::to_string(point / claim_.width + 1);
  }

 private:
  static constexpr std::array<Offset, 4> kWays{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

  [[nodiscard]] int weight(Stone stone) const { return stone == claim_.winner ? kWinners : 1; }
  [[nodiscard]] bool has_fouls(Stone stone) const {
    return claim_.rule == Rule::kRenju && stone == kBlack;
  }
  void count(int point, int change) {
    std::uint8_t* const counts = counts_.data();
    for (const int line : through_[point]) counts[line] += change;
  }

  // How many of `stone` follow this point without a gap, forwards (1) or backwards (-1).
  [[nodiscard]] int beyond(int point, Offset way, int sign, Stone stone) const {
    int length = 0;
    while (at(along(point, way, sign * (length + 1))) == stone) ++length;
    return length;
  }
  [[nodiscard]] int run(int point, Offset way, Stone stone) const {
    return beyond(point, way, -1, stone) + 1 + beyond(point, way, 1, stone);
  }

  // Renju. How many ends of the black run through this point would complete exactly five.
  [[nodiscard]] int fives_at_ends(int point, Offset way) const {
    int fives = 0;
    for (const int sign : {-1, 1}) {
      const int end = along(point, way, sign * (beyond(point, way, sign, kBlack) + 1));
      fives += at(end) == kEmpty && run(end, way, kBlack) == 5 ? 1 : 0;
    }
    return fives;
  }
  [[nodiscard]] bool is_straight_four(int point, Offset way) const {
    return run(point, way, kBlack) == 4 && fives_at_ends(point, way) == 2;
  }

  // Renju. Can a legal move, which is not a five, make a straight four with this black stone?
  [[nodiscard]] bool is_three(int point, Offset way) {
    return std::ranges::any_of(std::array{-1, 1}, [&](int sign) {
      const int end = along(point, way, sign * (beyond(point, way, sign, kBlack) + 1));
      if (at(end) != kEmpty) return false;
      place(end, kBlack);
      const bool straight = is_straight_four(point, way);
      lift(end);
      return straight && !wins(end, kBlack) && !is_foul(end);
    });
  }

  // Renju. Would a black stone that makes no five make an overline, two fours or two threes?
  [[nodiscard]] bool is_foul(int point) {
    place(point, kBlack);
    bool overline = false;
    int fours = 0;
    int threes = 0;
    for (const Offset way : kWays) {
      overline = overline || run(point, way, kBlack) > 5;
      const int here = is_straight_four(point, way) ? 1 : fives_at_ends(point, way);
      fours += here;
      threes += here == 0 && is_three(point, way) ? 1 : 0;
    }
    lift(point);
    return overline || fours >= 2 || threes >= 2;
  }

  const Claim& claim_;
  std::vector<Stone> board_;
  std::vector<std::vector<int>> lines_;    // the points of each
  std::vector<std::vector<int>> through_;  // the lines through each point
  std::vector<std::uint8_t> counts_;
};

}  // namespace verify
