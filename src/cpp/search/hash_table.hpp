// The transposition table, which all threads share without locks. An entry is two words: its data,
// and its key XORed with its data. If two threads write it at once and the words get mixed, the
// entry matches no key, and is ignored.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/zeroed.hpp"
#include "board/position.hpp"
#include "eval/context.hpp"
#include "search/score.hpp"

namespace pyengine {

enum Bound : std::uint8_t { kNoBound, kUpper, kLower, kExact };

struct HashEntry {
  Cell move = kNoCell;
  int score = 0;
  Estimate eval{.value = kNoValue};
  int depth = 0;
  Bound bound = kNoBound;

  [[nodiscard]] bool at_least(int value) const { return (bound & kLower) != 0 && score >= value; }
  [[nodiscard]] bool at_most(int value) const { return (bound & kUpper) != 0 && score <= value; }
  // Is this a proven win or loss? Such an entry is good at any depth.
  [[nodiscard]] bool is_proof() const { return at_least(kMateBound) || at_most(-kMateBound); }
  // For a proven win or loss: does it come sooner than the score `other` says? A win in 5 outruns a
  // win in 7 and any ordinary score; so does a loss in 4 against a loss in 6.
  [[nodiscard]] bool outruns(int other) const { return score > 0 ? score > other : score < other; }
};

class HashTable {
 public:
  // The table starts tiny, and make_room() grows it up to `megabytes`. Throws std::bad_alloc.
  explicit HashTable(std::size_t megabytes);
  HashTable(const HashTable&) = delete;
  HashTable& operator=(const HashTable&) = delete;

  // Grows to suit a search of about so many nodes, as far as memory allows. Growing loses the
  // entries, which came from smaller searches. No search may be running.
  void make_room(std::uint64_t nodes);
  // Makes the table behave as a new one, nearly always without touching it. It keeps its memory.
  void clear();
  void next_search() { age_ = (age_ + 1) & kAgeMask; }

  void prefetch(Key key) const { __builtin_prefetch(&bucket(key)); }

  // The entry, or an empty one. The search counts a mate's distance from the root, and the table
  // from the entry's own node: `ply` converts between the two.
  [[nodiscard]] PYENGINE_INLINE HashEntry probe(Key key, int ply) const {
    for (const Slot& slot : bucket(key)) {
      const std::uint64_t data = slot.data.load(std::memory_order_relaxed);
      if ((slot.check.load(std::memory_order_relaxed) ^ data) == stamp(key)) {
        return unpack(data, ply);
      }
    }
    return {};
  }

  // A new position replaces the less useful of its bucket's two entries: the shallower, with four
  // plies taken off for each search of age. A mate counts as deep, since a later search may need
  // it.
  PYENGINE_INLINE void store(Key key, int ply, HashEntry entry) {
    Slot* victim = bucket(key).data();
    int least = INT32_MAX;
    for (Slot& slot : bucket(key)) {
      const std::uint64_t data = slot.data.load(std::memory_order_relaxed);
      const std::uint64_t found = slot.check.load(std::memory_order_relaxed) ^ data;
      if (found == stamp(key)) {
        const HashEntry old = unpack(data, ply);
        if (!supersedes(entry, old, age_of(data))) return;
        if (entry.move == kNoCell) entry.move = old.move;
        victim = &slot;
        break;
      }
      const bool live = (found & kEpochMask) == epoch_;
      const int depth = depth_of(data) + (is_mate(static_cast<std::int16_t>(data)) ? 24 * kPly : 0);
      const int worth = live ? depth - 4 * kPly * age_of(data) : INT32_MIN;
      victim = worth < least ? &slot : victim;
      least = std::min(least, worth);
    }
    const std::uint64_t data = pack(entry, ply);
    victim->data.store(data, std::memory_order_relaxed);
    victim->check.store(stamp(key) ^ data, std::memory_order_relaxed);
  }

 private:
  struct Slot {
    std::atomic<std::uint64_t> check;
    std::atomic<std::uint64_t> data;
  };
  using Bucket = std::array<Slot, 2>;

  static constexpr std::uint64_t kEpochMask = 0xFFFF;
  static constexpr unsigned kAgeMask = 15;
  static constexpr int kEvalBits = 14;
  static constexpr int kNoEval = -(1 << (kEvalBits - 1));
  static_assert(kMaxEval < -kNoEval && Estimate::kSwingBits == 3);

  // The key's low 32 bits pick the bucket. In the stored key, the lowest 16 are replaced by the
  // epoch, which clear() advances: that is how it empties the table without writing to it.
  [[nodiscard]] Bucket& bucket(Key key) const {
    return buckets_[((key & 0xFFFFFFFF) * (count_ >> kCountShift)) >> (32 - kCountShift)];
  }
  [[nodiscard]] std::uint64_t stamp(Key key) const { return (key & ~kEpochMask) | epoch_; }

  // Should a new entry replace the old one for the same position? Only a faster mate replaces a
  // mate.
  [[nodiscard]] static bool supersedes(const HashEntry& entry, const HashEntry& old, int age) {
    if (old.is_proof()) return entry.is_proof() && !old.outruns(entry.score);
    return entry.is_proof() || entry.bound == kExact || age != 0 ||
           entry.depth + 2 * kPly > old.depth;
  }

  // The fields and their widths, from the lowest bit: score 16, fall 3, rise 3, move 11, depth 11,
  // bound 2, age 4, eval 14.
  [[nodiscard]] std::uint64_t pack(const HashEntry& entry, int ply) const {
    const int score = entry.score + (is_win(entry.score) ? ply : is_loss(entry.score) ? -ply : 0);
    const auto at = [](int bit, auto field) { return static_cast<std::uint64_t>(field) << bit; };
    return at(0, score & 0xFFFF) | at(16, entry.eval.fall) | at(19, entry.eval.rise) |
           at(22, entry.move + 1) | at(33, std::clamp(entry.depth, 0, 2047)) | at(44, entry.bound) |
           at(46, age_) | at(64 - kEvalBits, std::max(entry.eval.value, kNoEval));
  }
  [[nodiscard]] static HashEntry unpack(std::uint64_t data, int ply) {
    const int score = static_cast<std::int16_t>(data);
    const auto eval = static_cast<int>(static_cast<std::int64_t>(data) >> (64 - kEvalBits));
    return {.move = static_cast<int>((data >> 22) & 2047) - 1,
            .score = score - (is_win(score)    ? ply
                              : is_loss(score) ? -ply
                                               : 0),
            .eval = {.value = eval == kNoEval ? kNoValue : eval,
                     .fall = static_cast<int>((data >> 16) & 7),
                     .rise = static_cast<int>((data >> 19) & 7)},
            .depth = depth_of(data),
            .bound = static_cast<Bound>((data >> 44) & 3)};
  }
  [[nodiscard]] static int depth_of(std::uint64_t data) {
    return static_cast<int>((data >> 33) & 2047);
  }
  [[nodiscard]] int age_of(std::uint64_t data) const {
    return static_cast<int>((age_ - (data >> 46)) & kAgeMask);
  }

  static constexpr int kCountShift = 8;  // keeps the product in bucket() within 64 bits
  static constexpr std::uint64_t kLeastBuckets = 1 << kCountShift;

  ZeroedArray<Bucket> buckets_;
  std::uint64_t count_ = kLeastBuckets;  // those in use: a multiple of kLeastBuckets
  std::uint64_t most_;
  std::uint64_t epoch_ = 1;
  unsigned age_ = 0;
};

}  // namespace pyengine
