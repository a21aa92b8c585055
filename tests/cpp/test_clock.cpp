// Time limits, against a clock that moves one millisecond each time that it is read.
#include <atomic>

#include "check.hpp"

namespace pyengine::tests {
namespace {

constexpr double kTick = 0.001;
std::atomic<int> readings{0};

double ticking() { return kTick * ++readings; }
double standing() { return 0; }

// The node limit ends a search that ignores its clock, so that the test fails and does not hang.
Report timed(Limits limits, int threads = 1) {
  limits.now = ticking;
  limits.nodes = 1'000'000;
  return Engine(threads, 1).search(quiet(), shipped(), within(limits));
}

TEST(a_time_limit_ends_a_search_at_its_deadline) {
  for (const double time : {0.01, 0.05, 0.2}) {
    const Report report = timed({.time = time});
    CHECK(report.stopped_by == StoppedBy::kTime);
    CHECK(report.seconds >= time && report.seconds < time + 5 * kTick);
    CHECK(report.nodes < 200 * time / kTick);  // the clock is read often
  }
}

TEST(a_time_limit_ends_every_thread) {
  const Report report = timed({.time = 0.1}, 3);
  CHECK(report.stopped_by == StoppedBy::kTime);
  CHECK(report.seconds < 0.1 + 12 * kTick);
}

TEST(a_game_clock_is_shared_out_over_many_moves) {
  const Report report = timed({.clock = 2});
  CHECK(report.stopped_by == StoppedBy::kTime);
  CHECK(report.seconds > 2.0 / 40 && report.seconds < 2.0 / 5);
  CHECK(timed({.clock = 2, .increment = 0.3}).seconds > report.seconds);
}

TEST(an_increment_is_not_spent_before_it_is_given) {
  CHECK(timed({.clock = 0.1, .increment = 60}).seconds < 0.1);
}

TEST(an_empty_clock_still_gets_a_searched_move) {
  const Report report = timed({.clock = 0});
  CHECK(report.depth == 1 && quiet().is_legal(report.lines[0].moves[0]));
}

TEST(nothing_else_tells_the_time) {
  const Request request = within({.depth = 6, .time = 1e-9, .now = standing});
  CHECK(Engine(1, 1).search(quiet(), shipped(), request).stopped_by == StoppedBy::kDepth);
}

// Black fills every third column: nearly every empty cell seems to be a double three.
TEST(a_time_limit_holds_where_fouls_take_long_to_judge) {
  const Variant variant(32, 32, 5, Rule::kRenju);
  std::vector<int> black;
  for (int index = 0; index < variant.area(); ++index) {
    if (index % 32 % 3 == 1) black.push_back(index);
  }
  for (const Color turn : {kBlack, kWhite}) {
    for (const double time : {0.001, 0.1}) {
      const Board board(variant, black, {}, turn);
      const Request request = within({.time = time, .now = ticking});
      const Report report = Engine(1, 1).search(board, shipped(), request);
      CHECK(report.stopped_by == StoppedBy::kTime && report.seconds < time + 5 * kTick);
      CHECK(report.depth == 0 && board.is_legal(report.lines[0].moves[0]));
    }
  }
}

}  // namespace
}  // namespace pyengine::tests
