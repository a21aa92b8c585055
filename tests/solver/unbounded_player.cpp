// Plays a certificate's unbounded claim on a board whose coordinates have no limit. It follows
// docs/proofs.md, shares no code with pyengine, and knows nothing of margins, zones or islands.
//
//   c++ -std=c++20 -O2 -o player tests/solver/unbounded_player.cpp
//   ./player FILE GAMES   against near, far, spiteful and stubborn replies
//   ./player FILE all     against every reply near a stone, and some far ones: for short proofs
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Number = std::int64_t;

struct Point {
  Number x = 0;
  Number y = 0;

  auto operator<=>(const Point&) const = default;
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator*(Number times) const { return {x * times, y * times}; }
  [[nodiscard]] Number size() const { return std::max(std::abs(x), std::abs(y)); }
  [[nodiscard]] Point turned(int symmetry) const {
    const Point swapped = (symmetry & 4) != 0 ? Point{y, x} : *this;
    return {(symmetry & 1) != 0 ? -swapped.x : swapped.x,
            (symmetry & 2) != 0 ? -swapped.y : swapped.y};
  }
};
constexpr std::array<Point, 4> kWays{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

struct Offset {
  Point point;
  bool from_reply = false;
};

struct Step {
  Offset move;
  Number plies = 0;
  const Step* otherwise = nullptr;
  std::vector<std::pair<Offset, const Step*>> table;
};

// The file's first claim.
class Proof {
 public:
  explicit Proof(const char* path) {
    std::ifstream file(path, std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    popular_.resize(number());
    for (Number& place : popular_) {
      for (int shift = 0; shift < 32; shift += 8) place |= byte() << shift;
    }
    const Number length = number();
    for (const Number first = at_; at_ < first + length;) read_step(at_ - first);
    skip(3);  // the count of claims, the width and the height
    connect = number();
    skip(3);  // the rule, the winner and the side to move
    for (int side = 0; side < 2; ++side) skip(number());
    skip(1);  // the origin
    plies = number();
    skip(1);  // the first step
    skip(3 * number());
    skip(number());
    square = number();
    if (square == 0 || number() != 0) throw std::runtime_error("it is not from the empty plane");
    cases.resize(number());
    for (const Step*& step : cases) step = &steps_.at(number());
  }

  Number connect = 0;
  Number plies = 0;
  Number square = 0;
  std::vector<const Step*> cases;

 private:
  Number byte() { return static_cast<unsigned char>(bytes_.at(at_++)); }
  Number number() {
    const Number low = byte();
    return low < 128 ? low : low - 128 + 128 * number();
  }
  void skip(Number numbers) {
    while (numbers-- > 0) number();
  }
  Offset offset(Offset from) {
    const Number code = byte();
    if (code < 225) return {from.point + Point{code % 15 - 7, code / 15 - 7}, from.from_reply};
    const Point point{number() - 63, number() - 63};
    return code == 255 ? Offset{from.point + point, from.from_reply}
                       : Offset{point, !from.from_reply};
  }
  const Step* link(Number place) {
    const Number code = number();
    if (code == 0) return nullptr;
    return &steps_.at(code % 2 == 0 ? place - code / 2 : popular_.at(code / 2));
  }
  void read_step(Number place) {
    Step step{offset({}), number(), link(place), {}};
    for (Number count = number(); count > 0; --count) {
      step.table.push_back({offset(step.move), link(place)});
    }
    steps_[place] = step;
  }

  std::string bytes_;
  Number at_ = 9;
  std::vector<Number> popular_;
  std::map<Number, Step> steps_;
};

// Black has opened on the origin. Throws if Black does not win in time.
class Game {
 public:
  explicit Game(const Proof& proof) : proof_(&proof), deadline_(proof.plies) {}

  [[nodiscard]] bool is_won() const { return won_; }
  [[nodiscard]] Number plies() const { return std::ssize(black) + std::ssize(white); }
  [[nodiscard]] bool is_empty(Point point) const {
    return std::ranges::count(black, point) + std::ranges::count(white, point) == 0;
  }
  // The empty points of the current table, those with the longest steps first.
  [[nodiscard]] std::vector<Point> listed() const {
    if (step_ == nullptr) return {};
    auto table = step_->table;
    std::ranges::stable_sort(table, {}, [](const auto& entry) { return -entry.second->plies; });
    std::vector<Point> points;
    for (const auto& [reply, next] : table) {
      if (is_empty(place(reply))) points.push_back(place(reply));
    }
    return points;
  }

  // White's reply, and Black's answer.
  void play(Point reply) {
    const std::vector<Point> threats = lacking(1, reply, false);
    white.push_back(reply);
    std::erase(fives, reply);
    won_ = !fives.empty();
    const Point move = won_ ? fives[0] : choose(reply, threats);
    if (!is_empty(move)) fail("Black's point is taken");
    if (!won_) fives = lacking(1, move, true);
    black.push_back(move);
    if (plies() > deadline_) fail("the win is late");
    if (!won_ && std::ranges::count(threats, move) != std::ssize(threats)) fail("White can win");
  }

  // With a stone on `point`: the empty points of that side's lines through it that lack so many.
  [[nodiscard]] std::vector<Point> lacking(int stones, Point point, bool is_black) const {
    const Number reach = proof_->connect - 1;
    std::vector<Point> found;
    for (const Point way : kWays) {
      std::array<int, 11> row{};  // 1 for its own stones, and -9 where its line cannot go
      for (const bool side : {true, false}) {
        for (const Point stone : side ? black : white) {
          const Number along = way.x != 0 ? stone.x - point.x : stone.y - point.y;
          if (std::abs(along) > reach || point + way * along != stone) continue;
          row[along + reach] = side == is_black ? 1 : -9;
        }
      }
      row[reach] = 1;
      for (Number first = -reach; first <= 0; ++first) {
        int sum = 0;
        for (Number i = first; i <= first + reach; ++i) sum += row[i + reach];
        const Number end =
            std::max((point + way * first).size(), (point + way * (first + reach)).size());
        if (sum != proof_->connect - stones || (is_black && end > proof_->square)) continue;
        for (Number i = first; i <= first + reach; ++i) {
          if (row[i + reach] == 0) found.push_back(point + way * i);
        }
      }
    }
    return found;
  }

  std::vector<Point> black{Point{}};
  std::vector<Point> white;
  std::vector<Point> fives;  // Black's winning points

 private:
  [[nodiscard]] Point place(Offset offset) const {
    return offset.point.turned(symmetry_) + (offset.from_reply ? white[0] : Point{});
  }

  const Step* case_of(Point reply) {
    const Point seen{reply.size(), std::min(std::abs(reply.x), std::abs(reply.y))};
    while (seen.turned(symmetry_) != reply) ++symmetry_;
    const Number last = std::ssize(proof_->cases) - 1;
    return proof_->cases.at(seen.x > last ? last
                                          : std::min(last, seen.x * (seen.x + 1) / 2 - 1 + seen.y));
  }

  Point choose(Point reply, const std::vector<Point>& threats) {
    const Step* next = step_ == nullptr ? case_of(reply) : step_->otherwise;
    if (step_ != nullptr) {
      const auto is_it = [&](const auto& entry) { return place(entry.first) == reply; };
      const auto entry = std::ranges::find_if(step_->table, is_it);
      if (entry != step_->table.end()) next = entry->second;
    }
    if (!threats.empty() && (next == nullptr || place(next->move) != threats[0])) return threats[0];
    if (next == nullptr) fail("the table has no step");
    step_ = next;
    deadline_ = std::min(deadline_, plies() + next->plies);
    return place(next->move);
  }

  [[noreturn]] void fail(const std::string& fault) const {
    std::string text = fault + ", against";
    for (const Point stone : white) {
      text += " (" + std::to_string(stone.x) + "," + std::to_string(stone.y) + ")";
    }
    throw std::runtime_error(text);
  }

  const Proof* proof_;
  const Step* step_ = nullptr;
  Number deadline_;
  int symmetry_ = 0;
  bool won_ = false;
};

class White {
 public:
  // Each game has its own mixture of the kinds of reply.
  Number play_a_game(const Proof& proof) {
    std::discrete_distribution<int> kinds{roll(3), roll(2), 1 + roll(8), roll(6) * roll(12)};
    Game game(proof);
    while (!game.is_won()) {
      Point reply;
      while (!game.is_empty(reply)) reply = choose(game, kinds(random_));
      game.play(reply);
    }
    return game.plies();
  }

 private:
  double roll(int count) { return static_cast<double>(random_() % count); }
  Point within(Number reach) {
    std::uniform_int_distribution<Number> along(-reach, reach);
    return {along(random_), along(random_)};
  }
  Point one_of(const std::vector<Point>& points) { return points[random_() % points.size()]; }

  Point choose(const Game& game, int kind) {
    enum : std::uint8_t { kNear, kFar, kSpiteful, kStubborn };
    if (!game.fives.empty()) return game.fives[0];
    if (game.white.empty())
      return within(std::array<Number, 4>{3, 12, 30, 1LL << 60}[random_() % 4]);
    if (kind == kNear) return one_of(random_() % 2 == 0 ? game.black : game.white) + within(2);
    if (kind == kFar) return within(random_() % 2 == 0 ? 40 : 1LL << 60);
    if (const std::vector<Point> listed = game.listed(); kind == kStubborn && !listed.empty()) {
      return listed[std::geometric_distribution<std::size_t>(0.5)(random_) % listed.size()];
    }
    // Makes a four, or else a three, or else a two.
    for (int stones = 2; stones <= 4; ++stones) {
      const std::vector<Point> points = game.lacking(stones, one_of(game.white), false);
      if (!points.empty()) return one_of(points);
    }
    return one_of(game.white) + within(4);
  }

  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

// Any reply but the block of a four loses at once. Returns the number of games.
Number try_all(const Game& game, const Proof& proof) {
  if (game.is_won()) return 1;
  std::set<Point> replies;
  const auto add_around = [&](Point stone, Number reach) {
    for (Number y = -reach; y <= reach; ++y) {
      for (Number x = -reach; x <= reach; ++x) replies.insert(stone + Point{x, y});
    }
  };
  if (!game.fives.empty()) {
    replies = {game.fives[0]};
  } else if (game.white.empty()) {  // beyond the last case, and a mirror image of each
    for (Number x = 1; x * (x - 7) / 2 < std::ssize(proof.cases); ++x) {
      for (Number y = 0; y <= x; ++y)
        replies.insert(Point{x, y}.turned(static_cast<int>((x + y) % 8)));
    }
    replies.insert({1LL << 50, -(1LL << 40)});
  } else {
    for (const Point stone : game.black) add_around(stone, proof.connect - 1);
    for (const Point stone : game.white) add_around(stone, proof.connect - 1);
    for (const Point reply : game.listed()) replies.insert(reply);
    replies.insert({-1000 * game.plies(), 777});
  }
  Number games = 0;
  for (const Point reply : replies) {
    if (!game.is_empty(reply)) continue;
    Game next = game;
    next.play(reply);
    games += try_all(next, proof);
  }
  return games;
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 3) throw std::runtime_error("usage: player FILE GAMES|all");
    const Proof proof(words[1]);
    if (words[2] == std::string("all")) {
      std::cout << try_all(Game(proof), proof) << " wins\n";
      return 0;
    }
    White white;
    std::vector<Number> plies(std::stoul(words[2]));
    for (Number& each : plies) each = white.play_a_game(proof);
    std::ranges::sort(plies);
    std::cout << plies.size() << " wins, in " << plies.at(0) << " to " << plies.back()
              << " plies; the median is " << plies[plies.size() / 2] << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
