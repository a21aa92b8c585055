#include "search/hash_table.hpp"

#include <cstring>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pyengine {
namespace {

constexpr std::align_val_t kHugePage{std::size_t{2} << 20};

}  // namespace

HashTable::HashTable(std::size_t megabytes)
    : buckets_(static_cast<Bucket*>(::operator new(megabytes << 20, kHugePage))),
      count_((megabytes << 20) / sizeof(Bucket)) {
#ifdef __linux__
  madvise(buckets_, megabytes << 20, MADV_HUGEPAGE);  // only a hint: failure costs speed
#endif
  // Writing every page now keeps page faults out of the first timed search.
  std::memset(static_cast<void*>(buckets_), 0, megabytes << 20);
}

HashTable::~HashTable() { ::operator delete(buckets_, kHugePage); }

void HashTable::clear() {
  age_ = 0;
  if (++epoch_ <= kEpochMask) return;
  epoch_ = 1;
  std::memset(static_cast<void*>(buckets_), 0, count_ * sizeof(Bucket));
}

}  // namespace pyengine
