// Starting native threads where cores are few, or memory is short, as under a cap on the address
// space.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/watchdog.hpp"

namespace pyengine {

// Address space that nothing else can take while this lives. It is never touched.
class Headroom {
 public:
  Headroom() : block_(std::malloc(kBytes)) {}
  Headroom(const Headroom&) = delete;
  Headroom& operator=(const Headroom&) = delete;
  ~Headroom() { std::free(block_); }

  [[nodiscard]] bool found() const { return block_ != nullptr; }

 private:
  // Over 32 MB, so that glibc always gives it back to the system.
  static constexpr std::size_t kBytes = std::size_t{40} << 20;

  void* volatile block_;
};

// A thread's first exception allocates, and glibc ends the process if that fails. After this call
// the thread can throw std::bad_alloc, however little memory is left.
inline void prepare_to_throw() {
  [[maybe_unused]] const volatile int unwinding = std::uncaught_exceptions();
}

// A thread that starts while every core is busy may be put on its parent's, and Linux then takes
// milliseconds to move it to one that has become idle. A thread that wakes is placed afresh.
inline void seek_idle_core() {
#ifdef __linux__
  std::this_thread::sleep_for(std::chrono::microseconds(20));
#endif
}

// Threads that help with a search, which can do without any of them. One that is interrupted, or
// runs out of memory, just ends.
class HelperThreads {
 public:
  HelperThreads() = default;
  HelperThreads(const HelperThreads&) = delete;
  HelperThreads& operator=(const HelperThreads&) = delete;
  ~HelperThreads() { join(); }

  // Runs help(0) to help(count - 1), as far as the system has threads and memory for them. With
  // more threads than cores, starting them all could outlast a limit, so it asks `may_go_on`.
  void start(std::size_t count, const std::function<void(std::size_t)>& help,
             const std::function<bool()>& may_go_on) {
    if (count == 0 || any() || over_) return;
    const std::lock_guard lock(admission_);
    const Headroom headroom;  // held meanwhile, so that their stacks leave memory to search in
    for (std::size_t i = 0; i < count && headroom.found() && may_go_on(); ++i) {
      try {
        threads_.emplace_back([this, help, i] { run(help, i); });
      } catch (const std::exception&) {
        return;
      }
    }
    std::this_thread::yield();  // to any that is queued behind this one: see seek_idle_core()
  }

  // Sets over(), and waits for them.
  void join() {
    over_ = true;
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
  }

  // A helper must return soon after this becomes true.
  [[nodiscard]] bool over() const { return over_; }
  [[nodiscard]] bool any() const { return !threads_.empty(); }

 private:
  void run(const std::function<void(std::size_t)>& help, std::size_t index) {
    seek_idle_core();
    {
      const std::lock_guard lock(admission_);
      if (over_ || !Headroom().found()) return;
      prepare_to_throw();
    }
    try {
      help(index);
    } catch (const Interrupted&) {     // NOLINT(bugprone-empty-catch)
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  std::mutex admission_;
  std::atomic<bool> over_{false};
  std::vector<std::thread> threads_;
};

}  // namespace pyengine
