// The rules of the game, written again for the checker.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "certificate.hpp"

namespace verify {

constexpr Stone other(Stone stone) { return stone == kBlack ? kWhite : kBlack; }

// The number of a king's moves from one point to the other.
constexpr int distance(Offset from, Offset to = {}) {
  return std::max({from.x - to.x, to.x - from.x, from.y - to.y, to.y - from.y});
}

// A board, and a count of the stones on each line. A line is `connect` points in a row.
class Game {
 public:
  // A line's count is the loser's stones on it, plus this for each of the winner's.
  static constexpr int kWinners = 8;

  // The claim's own board, with its stones.
  explicit Game(const Claim& claim)
      : claim_(claim),
        width_(claim.width),
        height_(claim.height),
        origin_{claim.origin % claim.width, claim.origin / claim.width} {
    for (const Stone stone : claim.board) board_.push_back(stone == kOffBoard ? stone : kEmpty);
    fenced_.assign(board_.size(), 1);
    list_lines(kMostSide);
    for (int point = 0; point < area(); ++point) {
      if (at(point) != claim.board[point]) place(point, claim.board[point]);
    }
  }

  // Enough of the empty plane for every line that has a point inside the fence. The reply's
  // coordinates are not negative.
  Game(const Claim& claim, Fence fence, Offset reply) : claim_(claim) {
    const int rim = claim.connect - 1;
    origin_ = {std::max(fence.home, fence.away - reply.x) + rim,
               std::max(fence.home, fence.away - reply.y) + rim};
    width_ = origin_.x + std::max(fence.home, reply.x + fence.away) + rim + 1;
    height_ = origin_.y + std::max(fence.home, reply.y + fence.away) + rim + 1;
    board_.assign(width_ * height_, kEmpty);
    for (int point = 0; point < area(); ++point) {
      const Offset offset = offset_of(point);
      fenced_.push_back(distance(offset) <= fence.home || distance(offset, reply) <= fence.away);
    }
    list_lines(claim.square);
  }

  [[nodiscard]] int area() const { return static_cast<int>(board_.size()); }
  // The points of each. The last has none, and stands for every line that misses the fence.
  [[nodiscard]] const std::vector<std::vector<int>>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<int>& lines_through(int point) const { return through_[point]; }
  [[nodiscard]] const std::vector<std::uint8_t>& counts() const { return counts_; }

  // kNone if it is off the board, or beyond the part of the plane that is held.
  [[nodiscard]] int point_at(Offset offset) const {
    const int x = origin_.x + offset.x;
    const int y = origin_.y + offset.y;
    return x < 0 || y < 0 || x >= width_ || y >= height_ ? kNone : y * width_ + x;
  }
  [[nodiscard]] Offset offset_of(int point) const {
    return {point % width_ - origin_.x, point / width_ - origin_.y};
  }
  [[nodiscard]] Stone at(int point) const { return point == kNone ? kOffBoard : board_[point]; }
  [[nodiscard]] bool is_fenced(int point) const { return point != kNone && fenced_[point] != 0; }

  // Stones are lifted in the reverse of the order in which they were placed.
  void place(int point, Stone stone) {
    board_[point] = stone;
    std::vector<int>& fours = fours_[stone];
    earlier_fours_.push_back(fours.size());
    std::uint8_t* const counts = counts_.data();
    const int added = weight(stone);
    const int four = added * (claim_.connect - 1);
    for (const int line : through_[point]) {
      counts[line] += added;
      if (counts[line] != four) continue;
      if (stone != claim_.winner || in_square_[line]) fours.push_back(line);
    }
  }
  void lift(int point) {
    const Stone stone = std::exchange(board_[point], kEmpty);
    fours_[stone].resize(earlier_fours_.back());
    earlier_fours_.pop_back();
    std::uint8_t* const counts = counts_.data();
    const int taken = weight(stone);
    for (const int line : through_[point]) counts[line] -= taken;
  }

  // Does a stone here, whether or not it is placed yet, make a winning row?
  [[nodiscard]] bool wins(int point, Stone stone) const {
    const bool exact =
        claim_.rule == Rule::kStandard || claim_.rule == Rule::kCaro || has_fouls(stone);
    return std::ranges::any_of(kWays, [&](Offset way) {
      const int length = run(point, way, stone);
      if (length != claim_.connect) return length > claim_.connect && !exact;
      return !is_caro() || at(end(point, way, -1, stone)) != other(stone) ||
             at(end(point, way, 1, stone)) != other(stone);
    });
  }
  [[nodiscard]] bool is_caro() const {
    return claim_.rule == Rule::kCaro || claim_.rule == Rule::kCaro6;
  }

  // One of the points where `stone` would win, or kNone.
  [[nodiscard]] int winning_point(Stone stone) const {
    for (const int line : fours_[stone]) {
      if (counts_[line] != weight(stone) * (claim_.connect - 1)) continue;
      for (const int point : lines_[line]) {
        if (board_[point] != kEmpty) continue;
        if (claim_.rule == Rule::kFreestyle || wins(point, stone)) return point;
      }
    }
    return kNone;
  }

  // The points just beyond each row that a stone here would make.
  [[nodiscard]] std::vector<int> ends(int point, Stone stone) const {
    std::vector<int> found;
    for (const Offset way : kWays) {
      for (const int sign : {-1, 1}) found.push_back(end(point, way, sign, stone));
    }
    return found;
  }

  [[nodiscard]] bool is_legal(int point, Stone stone) {
    return at(point) == kEmpty && (!has_fouls(stone) || wins(point, stone) || !is_foul(point));
  }

  // A space, and the point as players write it: a1 is the top left, and aa follows z. On the
  // plane, its offset.
  [[nodiscard]] std::string name(int point) const {
    if (claim_.square != 0) {
      const Offset offset = offset_of(point);
      return " (" + std::to_string(offset.x) + "," + std::to_string(offset.y) + ")";
    }
    const int x = point % width_;
    return std::string(x < 26 ? " " : " a") + static_cast<char>('a' + x % 26) +
           std::to_string(point / width_ + 1);
  }

 private:
  static constexpr std::array<Offset, 4> kWays{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

  void list_lines(int square) {
    through_.resize(board_.size());
    for (int first = 0; first < area(); ++first) {
      for (const Offset way : kWays) {
        std::vector<int> line(claim_.connect);
        for (int i = 0; i < claim_.connect; ++i) line[i] = along(first, way, i);
        if (std::ranges::any_of(line, [&](int point) { return at(point) == kOffBoard; })) continue;
        if (std::ranges::none_of(line, [&](int point) { return is_fenced(point); })) continue;
        for (const int point : line) through_[point].push_back(static_cast<int>(lines_.size()));
        in_square_.push_back(std::ranges::all_of(
            line, [&](int point) { return distance(offset_of(point)) <= square; }));
        lines_.push_back(std::move(line));
      }
    }
    lines_.emplace_back();
    counts_.assign(lines_.size(), 0);
  }

  [[nodiscard]] int weight(Stone stone) const { return stone == claim_.winner ? kWinners : 1; }
  [[nodiscard]] bool has_fouls(Stone stone) const {
    return claim_.rule == Rule::kRenju && stone == kBlack;
  }

  // The point `times` steps from this one, or kNone.
  [[nodiscard]] int along(int point, Offset way, int times) const {
    const Offset from = offset_of(point);
    return point_at({from.x + way.x * times, from.y + way.y * times});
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
  [[nodiscard]] int end(int point, Offset way, int sign, Stone stone) const {
    return along(point, way, sign * (beyond(point, way, sign, stone) + 1));
  }

  // Renju. How many ends of the black run through this point would complete exactly five.
  [[nodiscard]] int fives_at_ends(int point, Offset way) const {
    int fives = 0;
    for (const int sign : {-1, 1}) {
      const int next = end(point, way, sign, kBlack);
      fives += at(next) == kEmpty && run(next, way, kBlack) == 5 ? 1 : 0;
    }
    return fives;
  }
  [[nodiscard]] bool is_straight_four(int point, Offset way) const {
    return run(point, way, kBlack) == 4 && fives_at_ends(point, way) == 2;
  }

  // Renju. Can a legal move, which is not a five, make a straight four with this black stone?
  [[nodiscard]] bool is_three(int point, Offset way) {
    return std::ranges::any_of(std::array{-1, 1}, [&](int sign) {
      const int next = end(point, way, sign, kBlack);
      if (at(next) != kEmpty) return false;
      place(next, kBlack);
      const bool straight = is_straight_four(point, way);
      lift(next);
      return straight && !wins(next, kBlack) && !is_foul(next);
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
  int width_ = 0;
  int height_ = 0;
  Offset origin_;  // from the top left
  std::vector<Stone> board_;
  std::vector<std::uint8_t> fenced_;  // is each point inside the fence? On a board, all are
  std::vector<std::vector<int>> lines_;
  std::vector<bool> in_square_;            // may the winner win with each line? On a board, yes
  std::vector<std::vector<int>> through_;  // the lines through each point
  std::vector<std::uint8_t> counts_;
  // Each side's lines that have lacked just one stone, and how many it had before each stone.
  std::array<std::vector<int>, 2> fours_;
  std::vector<std::size_t> earlier_fours_;
};

}  // namespace verify
