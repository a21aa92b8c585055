#include "board/position.hpp"
#include "board/renju.hpp"
#include "check.hpp"

namespace pyengine::tests {
namespace {

TEST(a_refused_move_changes_nothing) {
  Board board = played("a1", 9);
  CHECK(board.push(0, 0) == Refusal::kOccupied);
  CHECK(board.push(9, 0) == Refusal::kOffBoard);
  CHECK(board.moves().size() == 1 && board.turn() == kWhite);
}

TEST(six_in_a_row_depends_on_the_rule) {
  const std::string before = "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9";
  CHECK(played(before + " d1", 9).state() == State::kBlackWon);
  CHECK(played(before + " d1", 9, Rule::kStandard).state() == State::kPlaying);
  CHECK(played(before, 9, Rule::kRenju).push(3, 0) == Refusal::kOverline);
}

TEST(an_impossible_variant_names_its_range) {
  const auto make = [] { static_cast<void>(Variant(33, 9, 5, Rule::kFreestyle)); };
  CHECK(complaint<std::invalid_argument>(make).find("3 to 32") != std::string::npos);
}

TEST(made_moves_give_the_key_of_the_same_board_set_afresh) {
  Board board = quiet();
  Position moved;
  Position fresh;
  moved.reset(board, {});
  const Key start = moved.key();
  for (const int x : {3, 4, 5}) {
    moved.make(board.variant().cell(x, x));
    board.push(x, x);
    fresh.reset(board, {});
    CHECK(moved.key() == fresh.key() && moved.key() != start);
  }
  while (moved.ply() > 0) moved.unmake();
  CHECK(moved.key() == start);
}

int lines_on_which_memo_and_table_differ(const Variant& variant) {
  const PatternMemo& memo = PatternMemo::of(variant);
  const PatternTable& table = PatternTable::of(variant);
  const std::vector<unsigned> ahead = side_keys(variant.reach(), 1);
  int differing = 0;
  for (const unsigned low : side_keys(variant.reach(), -1)) {
    for (const unsigned high : ahead) {
      const Window window = Window{low | high} << (2 * (kWindowCentre - variant.reach()));
      for (const Color color : {kWhite, kBlack}) {
        differing += memo.at(window, color) == table.at(window, color) ? 0 : 1;
      }
    }
  }
  return differing;
}

TEST(the_memo_gives_the_pattern_of_the_table_for_every_line) {
  for (const Rule rule : {Rule::kStandard, Rule::kRenju, Rule::kCaro, Rule::kCaro6}) {
    CHECK(lines_on_which_memo_and_table_differ(Variant(15, 15, 5, rule)) == 0);
  }
  for (const int connect : {3, 4, 5, 6}) {
    CHECK(lines_on_which_memo_and_table_differ(Variant(15, 15, connect, Rule::kFreestyle)) == 0);
  }
}

TEST(a_cell_that_stays_legal_does_so_whatever_two_black_stones_are_added) {
  const Variant variant(7, 7, 5, Rule::kRenju);
  const PatternTable& table = PatternTable::of(variant);
  const Cell centre = variant.cell(3, 3);
  int lasting = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Lines lines(variant);
    std::vector<Cell> empty;
    variant.for_each_cell([&](Cell cell) {
      if (cell == centre) return;
      const std::uint64_t roll = mix(seed << 16 | static_cast<unsigned>(cell)) % 10;
      if (roll < 3) return static_cast<void>(lines.flip(cell, roll < 2 ? kBlack : kWhite));
      empty.push_back(cell);
    });
    if (!stays_legal(lines, centre)) continue;
    ++lasting;
    for (std::size_t i = 0; i < empty.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        Lines after = lines;
        after.flip(empty[i], kBlack);
        after.flip(empty[j], kBlack);
        CHECK(foul_at(after, table, centre) == Foul::kNone);
      }
    }
  }
  CHECK(lasting > 10);
}

}  // namespace
}  // namespace pyengine::tests
