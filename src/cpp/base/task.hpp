// Work on a native thread that other threads can stop and wait for. It never touches Python.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "base/threads.hpp"

namespace pyengine {

struct BusyError : std::runtime_error {
  BusyError() : std::runtime_error("the engine is still searching: stop() it, or wait for it") {}
};

struct OrphanedError : std::runtime_error {
  OrphanedError() : std::runtime_error("this search stayed behind in the parent process") {}
};

// A subclass implements work(), and calls finish() first thing in its destructor.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // Does the work on a new thread. WebAssembly has none, so there the caller must run() it.
  void start() {
#if !defined(__wasm__) || defined(_REENTRANT)
    thread_ = std::thread([this] { run(); });
#endif
  }

  // Does the work on this thread.
  void run() {
    prepare_to_throw();
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
    }
    announce([&] { done_ = true; });
  }

  void stop() { stop_ = true; }
  [[nodiscard]] bool done() const { return done_; }
  // Stops the work and waits for its thread, if it has one.
  void finish() {
    stop();
    if (thread_.joinable()) thread_.join();
  }

  // True if the work has ended within that time.
  bool wait(double seconds) {
    return wait_until(seconds, [] { return false; });
  }

  // In the child of a fork, where the thread no longer exists. The task must then be leaked.
  void orphan(bool unfinished) {
    orphaned_ = unfinished;
    std::construct_at(&mutex_);
    done_ = true;
  }

 protected:
  virtual void work() = 0;

  [[nodiscard]] const std::atomic<bool>& stop_flag() const { return stop_; }

  // Throws unless the work has ended well; what it threw, if it did.
  void require_result() const {
    if (orphaned_) throw OrphanedError();
    if (!done_) throw BusyError();
    if (failure_) std::rethrow_exception(failure_);
  }

  // Changes state that is shared with waiting threads, and wakes them.
  template <typename Change>
  void announce(Change&& change) {
    if (orphaned_) throw OrphanedError();
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  // True if the work has ended, or `ready` holds, within that time.
  template <typename Ready>
  bool wait_until(double seconds, Ready&& ready) {
    if (done_) return true;
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                             [&] { return done_ || ready(); });
  }

 private:
  std::atomic<bool> stop_{false};
  std::atomic<bool> done_{false};
  bool orphaned_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread thread_;
};

}  // namespace pyengine
