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

// A board or the plane, and a count of the stones on each line. A line is `connect` points in a
// row. Lines and single points, which both have margins, are numbered together as *spots*. On the
// plane they get their numbers as play reaches them, and spot 0 stands for all the other lines.
class Game {
 public:
  // A line's count is the loser's stones on it, plus this for each of the winner's.
  static constexpr int kWinners = 8;
  static constexpr int kUntouched = 0;

  // The claim's own board, with its stones.
  static Game board(const Claim& claim) {
    Game game(claim, claim.width, claim.height, claim.origin, kMostSide);
    for (int point = 0; point < game.area(); ++point) {
      if (claim.board[point] == kOffBoard) game.board_[point] = kOffBoard;
    }
    for (int point = 0; point < game.area(); ++point) game.number_spots(point);
    for (int point = 0; point < game.area(); ++point) {
      if (game.at(point) != claim.board[point]) game.place(point, claim.board[point]);
    }
    return game;
  }

  // The empty plane. Stones must stay within kMostReach of the origin, so it holds all their lines.
  static Game plane(const Claim& claim) {
    const int side = 2 * (kMostReach + claim.connect) + 1;
    return {claim, side, side, side * side / 2, claim.square};
  }

  [[nodiscard]] int area() const { return static_cast<int>(board_.size()); }
  // The points of each.
  [[nodiscard]] const std::vector<std::vector<int>>& spots() const { return spots_; }
  // Of each spot. A single point has kWinners, since it is no line for the loser to complete.
  [[nodiscard]] const std::vector<std::uint8_t>& counts() const { return counts_; }
  // For a point on a line that has held a stone.
  [[nodiscard]] int spot_of(int point) const { return spot_of_[point]; }
  // For a point that has held a stone.
  [[nodiscard]] const std::vector<int>& lines_through(int point) const { return through_[point]; }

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

  // Stones are lifted in the reverse of the order in which they were placed.
  void place(int point, Stone stone) {
    if (!numbered_[point]) number_spots(point);
    board_[point] = stone;
    std::vector<int>& fours = fours_[stone];
    earlier_fours_.push_back(fours.size());
    std::uint8_t* const counts = counts_.data();
    const int added = weight(stone);
    const int four = added * (claim_.connect - 1);
    for (const int line : through_[point]) {
      counts[line] += added;
      if (counts[line] != four) continue;
      if (stone != claim_.winner || is_in_square(line)) fours.push_back(line);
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
      for (const int point : spots_[line]) {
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

  Game(const Claim& claim, int width, int height, int origin, int square)
      : claim_(claim),
        width_(width),
        height_(height),
        origin_{origin % width, origin / width},
        square_(square),
        board_(width * height, kEmpty),
        numbered_(board_.size()),
        spot_of_(board_.size(), kNone),
        through_(board_.size()) {}

  // Numbers a point, the lines through it, and their points. A line with a numbered_ point has
  // been numbered before.
  void number_spots(int point) {
    number_point(point);
    for (const Offset way : kWays) {
      for (int back = 0; back < claim_.connect; ++back) {
        std::vector<int> line(claim_.connect);
        for (int i = 0; i < claim_.connect; ++i) line[i] = along(point, way, i - back);
        const auto rules_out = [&](int each) { return at(each) == kOffBoard || numbered_[each]; };
        if (std::ranges::any_of(line, rules_out)) continue;
        for (const int each : line) number_point(each);
        for (const int each : line) through_[each].push_back(static_cast<int>(spots_.size()));
        spots_.push_back(std::move(line));
        counts_.push_back(0);
      }
    }
    numbered_[point] = true;
  }
  void number_point(int point) {
    if (spot_of_[point] != kNone) return;
    spot_of_[point] = static_cast<int>(spots_.size());
    spots_.push_back({point});
    counts_.push_back(kWinners);
  }

  // May the winner win with this line? On a board, the square holds them all.
  [[nodiscard]] bool is_in_square(int line) const {
    return distance(offset_of(spots_[line].front())) <= square_ &&
           distance(offset_of(spots_[line].back())) <= square_;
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
  int width_;
  int height_;
  Offset origin_;  // from the top left
  int square_;
  std::vector<Stone> board_;
  std::vector<bool> numbered_;  // do all the lines through each point have their numbers?
  std::vector<int> spot_of_;
  std::vector<std::vector<int>> through_;  // the lines through each point
  std::vector<std::vector<int>> spots_ = std::vector<std::vector<int>>(1);
  std::vector<std::uint8_t> counts_{0};
  // Each side's lines that have lacked just one stone, and how many it had before each stone.
  std::array<std::vector<int>, 2> fours_;
  std::vector<std::size_t> earlier_fours_;
};

}  // namespace verify
