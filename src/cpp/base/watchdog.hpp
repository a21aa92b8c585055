#pragma once

#include <functional>
#include <utility>

namespace pyengine {

// Thrown by Watchdog::tick().
struct Interrupted {};

// Ends a computation that has no bound of its own, and no way to return half an answer.
class Watchdog {
 public:
  // `must_end` is first asked after `grace` ticks. An empty function turns the watchdog off.
  void start(std::function<bool()> must_end, int grace) {
    must_end_ = std::move(must_end);
    ticks_left_ = grace;
  }

  // Counts one small step of work.
  void tick() {
    if (--ticks_left_ > 0) return;
    ticks_left_ = kTicksPerQuestion;
    if (must_end_ && must_end_()) throw Interrupted();
  }

 private:
  static constexpr int kTicksPerQuestion = 1024;

  std::function<bool()> must_end_;
  int ticks_left_ = 0;
};

}  // namespace pyengine
