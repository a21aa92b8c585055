#pragma once

#include <exception>
#include <functional>
#include <utility>

namespace pyengine {

// Thrown by Watchdog::tick().
struct Interrupted : std::exception {};

// Ends a computation that has no bound of its own, and no way to return half an answer.
class Watchdog {
 public:
  // Keeps a watchdog on for as long as it lives.
  class Watch {
   public:
    Watch(Watchdog& watchdog, std::function<bool()> must_end) : watchdog_(watchdog) {
      watchdog_.must_end_ = std::move(must_end);
      watchdog_.ticks_left_ = kGraceTicks;
    }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { watchdog_.must_end_ = nullptr; }

   private:
    Watchdog& watchdog_;
  };

  // Counts one small step of work.
  void tick() {
    if (--ticks_left_ > 0) return;
    ticks_left_ = kTicksPerQuestion;
    if (must_end_ && must_end_()) throw Interrupted();
  }

 private:
  // Before the first question: a few milliseconds, so that ordinary short work is never cut off.
  static constexpr int kGraceTicks = 20'000;
  static constexpr int kTicksPerQuestion = 1024;

  std::function<bool()> must_end_;
  int ticks_left_ = 0;
};

}  // namespace pyengine
