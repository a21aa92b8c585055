// A search's limits, and its time management.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace pyengine {

// Seconds since any fixed moment.
using TimeSource = double (*)();

[[nodiscard]] inline double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// A rough rate for one thread, where a time must be turned into nodes.
constexpr double kNodesPerSecond = 2e6;

// Times are in seconds. A depth, nodes or time of 0 means no such limit.
struct Limits {
  int depth = 0;
  std::uint64_t nodes = 0;
  double time = 0;    // for this move
  double clock = -1;  // left for the whole game; negative if there is no game clock
  double increment = 0;
  TimeSource now = steady_seconds;  // a test can put a clock of its own here
};

// GCC takes kMate here to shadow the score of that name.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
enum class StoppedBy : std::uint8_t {
  kRunning,
  kDepth,
  kTime,
  kNodes,
  kStop,
  kMate,
  kForced,
  kExhausted,
  kMemory,
};
#pragma GCC diagnostic pop

// Turns the time limits into a hard limit (the deadline), which aborts the search, and a soft limit
// (the budget), which decides whether to start another iteration. It runs from when it is made.
class Clock {
 public:
  explicit Clock(const Limits& limits, int empty_cells) : now_(limits.now), start_(now_()) {
    if (limits.time > 0) deadline_ = limits.time;
    if (limits.clock < 0) return;
    const double usable = std::max(0.0, limits.clock - kReserve);
    const double share = std::max(1.0, std::min(kMovesToPlan, empty_cells / 2.0));
    const double budget = usable / share + kIncrementShare * limits.increment;
    const double most = usable / std::min(share, kLargestShare) + limits.increment;
    deadline_ = std::min({deadline_, most, kMostOfClock * usable});
    // If the game clock can afford the whole time per move, use it all, with no soft limit.
    if (limits.time <= 0 || budget < limits.time) budget_ = budget;
  }

  [[nodiscard]] double elapsed() const { return now_() - start_; }
  // The most seconds that the search may take; huge if it has no time limit.
  [[nodiscard]] double deadline() const { return deadline_; }

  [[nodiscard]] bool expired() const { return deadline_ < kNever && elapsed() >= deadline_; }

  // On a game clock: is another iteration worth starting? `unrest` scales the budget: it is above 1
  // when the best move keeps changing or the score falls.
  [[nodiscard]] bool allows_iteration(double unrest) const {
    return budget_ >= kNever || elapsed() < kStartShare * budget_ * unrest;
  }

 private:
  static constexpr double kNever = 1e300;
  static constexpr double kReserve =
      0.02;  // the move overhead: kept back for the caller's own delays
  static constexpr double kMovesToPlan = 16;  // the budget is a sixteenth of the clock
  static constexpr double kLargestShare = 6;  // and the deadline a sixth
  static constexpr double kIncrementShare = 0.8;
  static constexpr double kMostOfClock = 0.75;
  static constexpr double kStartShare =
      0.7;  // of the budget: an iteration adds about half the time so far

  TimeSource now_;
  double start_;
  double deadline_ = kNever;
  double budget_ = kNever;
};

}  // namespace pyengine
