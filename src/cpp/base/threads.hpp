// Starting native threads where cores are few, or memory is short, as under a cap on the address
// space.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <thread>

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

}  // namespace pyengine
