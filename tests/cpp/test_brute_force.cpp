// Caro and blocked points against a search that knows only what wins. POSITIONS in the environment
// asks for more positions.
#include <algorithm>
#include <cstdlib>
#include <random>

#include "board/tactics.hpp"
#include "check.hpp"
#include "search/score.hpp"
#include "solver/solve_task.hpp"

namespace pyengine::tests {
namespace {

// A 9x9 board inside a rim of blocked points. 1 is Black and -1 White.
class Plain {
 public:
  static constexpr int kSide = 9;
  static constexpr int kRow = kSide + 1;
  static constexpr int kBlocked = 3;
  static constexpr std::array kSteps{1, kRow, kRow + 1, kRow - 1};

  // A nearly full board, with a few lines cleared to leave threats in them.
  Plain(Rule rule, bool with_blocked, std::mt19937& random) : rule_(rule) {
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    points_.fill(kBlocked);
    for (int i = 0; i < kSide * kSide; ++i) points_[point(i)] = 2 * below(2) - 1;
    for (int lines = 2 + below(4); lines > 0; --lines) {
      const int step = kSteps[below(4)];
      const int stone = 2 * below(2) - 1;
      const int middle = point((2 + below(5)) * kSide + 2 + below(5));
      for (const int way : {-step, step}) {
        for (int at = middle, left = 3 + below(3); left > 0 && points_[at] != kBlocked; --left) {
          points_[at] = below(9) < 4 ? stone : 0;
          at += way;
        }
      }
    }
    for (int count = with_blocked ? 1 + below(6) : 0; count > 0; --count) {
      points_[point(below(kSide * kSide))] = kBlocked;
    }
    for (int i = 0; i < kSide * kSide; ++i) {
      if (points_[point(i)] == 0) empty_.push_back(point(i));
    }
  }

  // The core's board, or nothing if someone has already won.
  [[nodiscard]] std::optional<Board> board(int mover) const {
    std::array<std::vector<int>, 5> groups;
    for (int i = 0; i < kSide * kSide; ++i) {
      const int held = points_[point(i)];
      if (std::abs(held) == 1 && wins(point(i), held)) return std::nullopt;
      groups[held + 1].push_back(i);
    }
    return Board(Variant(kSide, kSide, 5, rule_), groups[2], groups[0], mover > 0 ? kBlack : kWhite,
                 groups[4]);
  }

  [[nodiscard]] static int point(int index) {
    return (index / kSide + 1) * kRow + index % kSide + 1;
  }

  [[nodiscard]] bool wins(int at, int stone) const {
    return std::ranges::any_of(kSteps, [&](int step) {
      int before = at - step;
      int after = at + step;
      while (points_[before] == stone) before -= step;
      while (points_[after] == stone) after += step;
      const int length = after - before;
      if (length > 6 * step) return rule_ == Rule::kFreestyle || rule_ == Rule::kCaro6;
      const bool caro = rule_ == Rule::kCaro || rule_ == Rule::kCaro6;
      const bool shut_in = caro && points_[before] == -stone && points_[after] == -stone;
      return length == 6 * step && !shut_in;
    });
  }

  // The side with this stone is to move.
  bool wins_within(int stone, int plies) {
    const auto five = [&](int at) { return points_[at] == 0 && wins(at, stone); };
    if (plies >= 1 && std::ranges::any_of(empty_, five)) return true;
    return plies >= 3 && std::ranges::any_of(empty_, [&](int at) {
             return points_[at] == 0 && wins_by(at, stone, plies);
           });
  }
  bool wins_by(int at, int stone, int plies) {
    if (wins(at, stone)) return true;
    points_[at] = stone;
    const bool won = loses_within(-stone, plies - 1);
    points_[at] = 0;
    return won;
  }
  bool loses_within(int stone, int plies) {
    const auto is_empty = [&](int at) { return points_[at] == 0; };
    const auto holds = [&](int at) { return is_empty(at) && !loses_by(at, stone, plies); };
    const auto five = [&](int at) { return is_empty(at) && (wins(at, 1) || wins(at, -1)); };
    // The second test only tries the likeliest answers first.
    return std::ranges::any_of(empty_, is_empty) &&
           std::ranges::none_of(empty_, [&](int at) { return five(at) && holds(at); }) &&
           std::ranges::none_of(empty_, [&](int at) { return !five(at) && holds(at); });
  }
  bool loses_by(int at, int stone, int plies) {
    if (wins(at, stone)) return false;
    points_[at] = stone;
    const bool lost = wins_within(-stone, plies - 1);
    points_[at] = 0;
    return lost;
  }
  // As Forced::plies: the fastest win or the slowest loss, if that is within `most`.
  int mate(int stone, int most) {
    for (int plies = 1; plies <= most; ++plies) {
      if (plies % 2 == 1 ? wins_within(stone, plies) : loses_within(stone, plies)) {
        return plies % 2 == 1 ? plies : -plies;
      }
    }
    return 0;
  }

 private:
  std::array<int, std::size_t{kRow} * (kSide + 2) + 2> points_{};
  std::vector<int> empty_;
  Rule rule_;
};

// What the threats alone claim must be so.
void compare_tactics(Position& position, Plain& plain, int mover, int mate) {
  const Forced forced = judge(position);
  const Variant& variant = position.variant();
  const auto point = [&](Cell cell) { return Plain::point(variant.index(cell)); };
  const bool plain_to_see = mate == 1 || mate == -2 || (mate == 3 && forced.move == kNoCell);
  CHECK(forced.plies == mate || (forced.plies == 0 && !plain_to_see));
  CHECK(forced.plies <= 0 || plain.wins_by(point(forced.move), mover, mate));
  if (forced.plies != 0) return;
  MoveList all;
  MoveList kept;
  position.add_moves(all, Scope::kBoard);
  const int doomed = forced.move == kNoCell ? defences(position, kept) : 0;
  for (const Cell cell : all) {
    if (forced.move != kNoCell) {
      CHECK(forced.blocks().contains(cell) != plain.loses_by(point(cell), mover, 2));
    } else if (doomed != 0 && !kept.contains(cell)) {
      CHECK(plain.loses_by(point(cell), mover, doomed));
    }
  }
}

void compare_search(Engine& engine, const Board& board, Plain& plain, int mover, int mate) {
  constexpr int kFewCells = 10;  // which the plain search can play to the end
  const Line best = engine.search(board, shipped(), within({.nodes = 5'000})).lines[0];
  const int plies = is_mate(best.score) ? kMate - std::abs(best.score) : 0;
  const int move = Plain::point(board.variant().index(best.moves[0]));
  CHECK(mate == 0 || (best.score == mate_score(0, mate)));
  if (plies != 0 && (plies <= 7 || board.empty_cells() <= kFewCells)) {
    CHECK(best.score > 0 ? plain.wins_by(move, mover, plies) : plain.loses_within(mover, plies));
  }
  if (board.empty_cells() > kFewCells && plies == 0) return;
  const auto task = engine.solve(board, *shipped(), {});
  while (!task->done()) task->wait(1);
  const int end = board.empty_cells() > kFewCells ? best.score : plain.mate(mover, kFewCells);
  CHECK(task->result().verdict == (end == 0  ? Verdict::kDraw
                                   : end > 0 ? Verdict::kWin
                                             : Verdict::kLoss));
}

void compare_with_plain(std::initializer_list<Rule> rules, bool with_blocked) {
  const char* const asked = std::getenv("POSITIONS");  // NOLINT(concurrency-mt-unsafe)
  const int positions = asked == nullptr ? 500 : std::stoi(asked);
  std::mt19937 random(1);  // NOLINT(*-random-generator-seed): the test must repeat
  Engine engine(1, 1);
  const auto position = std::make_unique<Position>();
  int long_mates = 0;
  for (int done = 0; done < positions;) {
    Plain plain(rules.begin()[done % rules.size()], with_blocked, random);
    const int mover = random() % 2 == 0 ? 1 : -1;
    const std::optional<Board> board = plain.board(mover);
    if (!board || board->empty_cells() == 0 || board->empty_cells() > 20) continue;
    CHECK(board->state() == State::kPlaying);
    board->variant().for_each_cell([&](Cell cell) {
      Board after = *board;
      if (after.push(after.variant().x(cell), after.variant().y(cell)) != Refusal::kNone) return;
      const bool won = after.state() == State::kBlackWon || after.state() == State::kWhiteWon;
      CHECK(won == plain.wins(Plain::point(after.variant().index(cell)), mover));
    });
    const int mate = plain.mate(mover, 5);
    if (mate == 1 && random() % 10 != 0) continue;  // most would be these
    position->reset(*board, Crop{});
    compare_tactics(*position, plain, mover, mate);
    compare_search(engine, *board, plain, mover, mate);
    long_mates += std::abs(mate) > 3 ? 1 : 0;
    ++done;
  }
  CHECK(long_mates > positions / 100);
}

TEST(caro_agrees_with_a_plain_search) { compare_with_plain({Rule::kCaro, Rule::kCaro6}, false); }

TEST(blocked_points_agree_with_a_plain_search) {
  compare_with_plain({Rule::kFreestyle, Rule::kStandard, Rule::kCaro, Rule::kCaro6}, true);
}

}  // namespace
}  // namespace pyengine::tests
