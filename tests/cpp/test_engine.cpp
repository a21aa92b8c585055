#include "check.hpp"
#include "search/score.hpp"

namespace pyengine::tests {
namespace {

TEST(a_double_three_wins_in_five_plies) {
  const Board board = played("h8 a1 i8 a3 j9 r1 j10 r3");
  const Line best = Engine(1, 1).search(board, shipped(), within({.depth = 6})).lines[0];
  CHECK(best.score == mate_score(0, 5) && best.moves.size() == 5);
}

TEST(after_new_game_an_engine_searches_as_a_new_one) {
  const Request request = within({.depth = 7, .nodes = 20'000});
  const Report fresh = Engine(1, 8).search(quiet(), shipped(), request);
  Engine used(1, 8);
  CHECK(used.search(quiet(), shipped(), within({.depth = 8})).depth == 8);
  used.new_game();
  const Report again = used.search(quiet(), shipped(), request);
  CHECK(again.nodes == fresh.nodes && again.lines[0].moves == fresh.lines[0].moves);
}

TEST(a_busy_engine_refuses_a_second_search) {
  Engine engine(2, 1);
  const auto endless = engine.prepare(quiet(), shipped(), {});
  engine.launch(endless);
  CHECK(!complaint<BusyError>([&] { engine.new_game(); }).empty());
  endless->finish();
  CHECK(endless->result().stopped_by == StoppedBy::kStop);
}

TEST(a_stop_that_comes_first_is_kept_for_as_long_as_it_is_held) {
  Engine engine(1, 1);
  const Request request = within({.depth = 5});
  auto hold = engine.stopping();
  static_cast<void>(engine.stopping());
  CHECK(engine.search(quiet(), shipped(), request).stopped_by == StoppedBy::kStop);
  hold.reset();
  CHECK(engine.search(quiet(), shipped(), request).stopped_by == StoppedBy::kDepth);
}

}  // namespace
}  // namespace pyengine::tests
