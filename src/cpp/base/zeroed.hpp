#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pyengine {

// An array whose bytes start as zeros, which must be a valid T. The system hands over a large
// one's pages only as they are first touched.
template <typename T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  // Throws std::bad_alloc.
  explicit ZeroedArray(std::size_t size) : size_(size) {
    const std::size_t bytes = size * sizeof(T);
    const std::size_t alignment = bytes >= 2 * kHugePage ? kHugePage : kCacheLine;
    std::size_t room = bytes + alignment;
    block_.reset(std::calloc(room, 1));
    if (!block_) throw std::bad_alloc();
    void* start = block_.get();
    items_ = static_cast<T*>(std::align(alignment, bytes, start, room));
#ifdef __linux__
    if (alignment == kHugePage) madvise(start, bytes, MADV_HUGEPAGE);  // a hint, for speed alone
#endif
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T& operator[](std::size_t index) const { return items_[index]; }

 private:
  static constexpr std::size_t kCacheLine = 64;
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;
  static_assert(alignof(T) <= kCacheLine);

  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> block_;
  T* items_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace pyengine
