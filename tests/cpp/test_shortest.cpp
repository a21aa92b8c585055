// Shortest wins and puzzles against a search that knows only the rules. POSITIONS in the
// environment asks for more positions, and for a tenth as many puzzles.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>

#include "check.hpp"
#include "engine/puzzle_task.hpp"
#include "proof/guide.hpp"
#include "solver/mate_search.hpp"

namespace pyengine::tests {
namespace {

// Tries every move of both sides on the referee's board.
class Unpruned {
 public:
  Unpruned(Board board, bool fours_only) : board_(std::move(board)), fours_only_(fours_only) {
    board_.variant().for_each_cell([&](Cell cell) {
      if (board_.lines().is_empty(cell)) cells_.push_back(cell);
    });
  }

  // As Forced::plies: the fastest win or the slowest loss, if that is within `most`.
  int mate(int most) {
    for (int plies = 1; plies <= most; ++plies) {
      if (plies % 2 == 1 && wins(plies, kNoCell)) return plies;
      if (plies % 2 == 0 && !fours_only_ && loses(plies, kNoCell)) return -plies;
    }
    return 0;
  }

  std::vector<Cell> winning_moves(int plies) {
    const bool has_five = wins(1, kNoCell);
    std::vector<Cell> found;
    for (const Cell cell : cells_) {
      if (succeeds(cell, plies, has_five ? kNoCell : cell)) found.push_back(cell);
    }
    return found;
  }

 private:
  // `last` is the winner's last move, if it had no five before it: a new one is in line with that.
  bool wins(int plies, Cell last) {
    if (last == kNoCell) {
      if (std::ranges::any_of(cells_, [&](Cell cell) { return succeeds(cell, 1, cell); }))
        return true;
    } else if (has_five_through(last)) {
      return true;
    }
    return plies > 1 && any_move(plies, kNoCell);
  }

  bool has_five_through(Cell last) {
    const Variant& variant = board_.variant();
    for (int direction = 0; direction < kDirections; ++direction) {
      for (int i = 1 - variant.connect(); i < variant.connect(); ++i) {
        const int x = variant.x(last) + i * Variant::kStepX[direction];
        const int y = variant.y(last) + i * Variant::kStepY[direction];
        if (variant.contains(x, y) && succeeds(variant.cell(x, y), 1, kNoCell)) return true;
      }
    }
    return false;
  }

  bool loses(int plies, Cell last) { return !any_move(plies, last); }

  // It first tries the move that succeeded last time.
  bool any_move(int plies, Cell last) {
    const auto tries = [&](Cell cell) {
      return succeeds(cell, plies, plies % 2 == 1 ? cell : last);
    };
    if (tries(recent_[plies])) return true;
    const auto found = std::ranges::find_if(cells_, tries);
    if (found != cells_.end()) recent_[plies] = *found;
    return found != cells_.end();
  }

  // Does the move win within odd `plies`, or not lose within even ones?
  bool succeeds(Cell cell, int plies, Cell last) {
    const Variant& variant = board_.variant();
    if (board_.push(variant.x(cell), variant.y(cell)) != Refusal::kNone) return false;
    bool success = board_.state() == State::kBlackWon || board_.state() == State::kWhiteWon;
    if (plies % 2 == 0) {
      success = board_.state() != State::kPlaying || !wins(plies - 1, last);
    } else if (plies > 1 && board_.state() == State::kPlaying) {
      success = (!fours_only_ || threatens_five()) && loses(plies - 1, last);
    }
    board_.pop();
    return success;
  }

  [[nodiscard]] bool threatens_five() const {
    const PatternTable& table = PatternTable::of(board_.variant());
    return std::ranges::any_of(cells_, [&](Cell cell) {
      return std::ranges::any_of(board_.lines().windows(cell), [&](Window window) {
        return table.at(window, !board_.turn()) == kFive;
      });
    });
  }

  Board board_;
  bool fours_only_;
  std::vector<Cell> cells_;
  std::array<Cell, 16> recent_{};
};

int positions_asked() {
  const char* const asked = std::getenv("POSITIONS");  // NOLINT(concurrency-mt-unsafe)
  return asked == nullptr ? 30 : std::stoi(asked);
}

// Random play down to so many empty cells, which leaves no side a win in two moves if it can.
std::optional<Board> scattered(const Variant& variant, int empty, std::mt19937& random) {
  const auto any = [&] { return static_cast<int>(random() % variant.area()); };
  Board board(variant, {}, {}, kBlack, random() % 4 == 0 ? std::vector{any()} : std::vector<int>{});
  const auto position = std::make_unique<Position>();
  for (int tries = 0; tries < 1'000 && board.empty_cells() > empty; ++tries) {
    const Cell cell = variant.cell_at(any());
    if (board.push(variant.x(cell), variant.y(cell)) != Refusal::kNone) continue;
    if (board.state() == State::kPlaying) {
      position->reset(board, Crop{});
      const Forced forced = judge(*position);
      if (forced.plies == 0 || forced.plies == 5) continue;
    }
    board.pop();
  }
  return board.empty_cells() > empty ? std::nullopt : std::optional(board);
}

void compare_solver(Engine& engine, const Board& board, bool fours_only, int mate) {
  const auto task = engine.solve(board, *shipped(), {}, fours_only, true);
  while (!task->done()) task->wait(1);
  const Solution& solution = task->result();
  CHECK(solution.verdict == (mate > 0 ? Verdict::kWin : Verdict::kLoss));
  CHECK(solution.is_shortest && solution.plies == std::abs(mate));
  if (solution.steps.empty()) return;
  Guide guide(board, solution.steps, solution.first_step);
  CHECK(std::ssize(guide.line(guide.start(0), board)) == solution.plies);
}

TEST(shortest_wins_agree_with_an_unpruned_search) {
  const std::vector<Variant> variants{
      {9, 9, 5, Rule::kFreestyle}, {9, 8, 5, Rule::kStandard},   {8, 8, 5, Rule::kRenju},
      {9, 9, 5, Rule::kCaro},      {8, 9, 5, Rule::kCaro6},      {6, 6, 4, Rule::kFreestyle},
      {9, 9, 5, Rule::kRenju},     {10, 9, 6, Rule::kFreestyle}, {4, 4, 3, Rule::kFreestyle}};
  std::mt19937 random(1);  // NOLINT(*-random-generator-seed): the test must repeat
  Engine engine(1, 1);
  HashTable table(1);
  const auto position = std::make_unique<Position>();
  std::map<int, int> lengths;
  for (int mates = 0, tried = 0; mates < positions_asked(); ++tried) {
    const Variant& variant = variants[tried % variants.size()];
    const int empty = std::min(variant.area() - 2, 14 + static_cast<int>(random() % 24));
    const std::optional<Board> board = scattered(variant, empty, random);
    if (!board) continue;
    // Most have no mate, or one that shows at a glance: keep few of those.
    const int score = engine.search(*board, shipped(), within({.nodes = 500})).lines[0].score;
    if ((!is_mate(score) || kMate - std::abs(score) < 6) && random() % 16 != 0) continue;
    const int most = empty <= 18 ? 9 : 7;
    Unpruned unpruned(*board, false);
    const int mate = unpruned.mate(most);
    ++lengths[mate];
    position->reset(*board, Crop{});
    MateSearch search(*position, table, [] { return true; });
    for (int plies = 1; plies <= most; ++plies) {
      const bool found = plies % 2 == 1 ? search.find(plies) != kNoCell : search.loses(plies);
      CHECK(found == (mate != 0 && std::abs(mate) <= plies && (mate + plies) % 2 == 0));
    }
    if (mate == 0) continue;
    ++mates;
    compare_solver(engine, *board, false, mate);
    if (mate < 0) continue;
    const std::vector<Cell> winning = unpruned.winning_moves(mate);
    CHECK(search.find_only(mate) == (winning.size() == 1 ? winning[0] : kNoCell));
    const int by_fours = Unpruned(*board, true).mate(most + 2);
    if (by_fours != 0) compare_solver(engine, *board, true, by_fours);
  }
  for (const auto& [plies, count] : lengths) std::cout << count << " of " << plies << " plies\n";
  CHECK(lengths[7] + lengths[9] > 0 && lengths[-6] + lengths[-8] > 0);
}

TEST(an_unpruned_search_confirms_puzzles) {
  const auto series = std::make_shared<PuzzleSeries>(
      PuzzleSeries{.settings = shipped(), .start = played(""), .moves = 3, .seed = 0});
  for (int count = 0; count < positions_asked() / 10; ++count) {
    PuzzleTask task(series);
    task.run();
    const Solution& solution = task.result();
    CHECK(solution.verdict == Verdict::kWin);
    const Cell move = task.board().variant().cell_at(solution.steps[solution.first_step]);
    Unpruned unpruned(task.board(), false);
    CHECK(solution.plies == 5 && unpruned.winning_moves(3).empty());
    CHECK(unpruned.winning_moves(5) == std::vector{move});
  }
}

}  // namespace
}  // namespace pyengine::tests
