#include "search/hash_table.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <new>

namespace pyengine {

HashTable::HashTable(std::size_t megabytes) : most_((megabytes << 20) / sizeof(Bucket)) {
  assert(megabytes > 0);
  // A size that cannot be had is refused now, and not in the middle of a game.
  void* volatile const trial = std::malloc(megabytes << 20);
  if (trial == nullptr) throw std::bad_alloc();
  std::free(trial);
  buckets_ = ZeroedArray<Bucket>(count_);
}

void HashTable::make_room(std::uint64_t nodes) {
  // A node stores less than one entry, and a bucket holds two: room for eight such searches or
  // more.
  constexpr std::uint64_t kBucketsPerNode = 4;
  std::uint64_t wanted = std::min(most_, std::bit_ceil(std::min(nodes, most_) * kBucketsPerNode));
  while (wanted > buckets_.size()) {
    try {
      buckets_ = ZeroedArray<Bucket>(wanted);
    } catch (const std::bad_alloc&) {
      wanted = std::bit_floor(wanted - 1);
    }
  }
  if (wanted <= count_) return;
  clear();
  count_ = wanted;
}

void HashTable::clear() {
  age_ = 0;
  count_ = kLeastBuckets;
  if (++epoch_ <= kEpochMask) return;
  epoch_ = 1;
  std::memset(static_cast<void*>(&buckets_[0]), 0, buckets_.size() * sizeof(Bucket));
}

}  // namespace pyengine
