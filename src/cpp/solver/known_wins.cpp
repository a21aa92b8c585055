#include "solver/known_wins.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace pyengine {
namespace {

constexpr std::array<int, 2> kMostLooks{12, 48};  // along each chain, for a certain win
constexpr int kSimilarLooks = 64;
constexpr std::size_t kFirstHeads = 1024;

}  // namespace

KnownWins::KnownWins(const Zones& zones, std::size_t most_bytes)
    : zones_(zones),
      stride_(static_cast<std::size_t>(zones.words() + zones.cell_words())),
      capacity_(most_bytes / (8 * (stride_ + 4) + sizeof(Entry)) + 1),
      heads_(kFirstHeads) {
  // Reserved, not filled: a short proof touches little of it.
  entries_.reserve(capacity_);
  words_.reserve(capacity_ * stride_);
}

std::uint64_t& KnownWins::newest(Key stones, Step step) {
  const Chain chain = step == kNoStep ? kByStones : kByStep;
  return heads_[(2 * mix(stones + step) + chain) & (heads_.size() - 1)];
}

void KnownWins::link(std::uint64_t number) {
  Entry& added = entry(number);
  added.older[kByStep] = std::exchange(newest(added.stones, added.win.step), number);
  added.older[kByStones] = std::exchange(newest(added.stones, kNoStep), number);
}

std::uint64_t KnownWins::append(Win win) {
  if (entries_.size() < capacity_) {
    if (heads_.size() <= 2 * entries_.size()) {
      heads_.assign(2 * heads_.size(), 0);
      for (std::uint64_t number = 1; number <= added_; ++number) link(number);
    }
    entries_.emplace_back();
    words_.resize(words_.size() + stride_);
  }
  entry(++added_) = {.stones = zones_.winner_key(), .win = win};
  link(added_);
  return added_;
}

void KnownWins::add(Win win, const Zone& zone) {
  std::uint64_t* const words = words_of(append(win));
  std::copy_n(zone.words.begin(), zones_.words(), words);
  std::copy_n(zones_.loser_stones().begin(), zones_.cell_words(), words + zones_.words());
}

bool KnownWins::added_since(const std::uint64_t* words, FieldSet& added) const {
  const std::uint64_t* const then = words + zones_.words();
  const FieldSet& now = zones_.loser_stones();
  std::uint64_t missing = 0;
  for (int i = 0; i < zones_.cell_words(); ++i) {
    added[i] = now[i] & ~then[i];
    missing |= then[i] & ~now[i];
  }
  return missing == 0;
}

std::optional<Win> KnownWins::find(Step step, Zone& zone) {
  const Chain chain = step == kNoStep ? kByStones : kByStep;
  FieldSet added{};
  std::uint64_t number = newest(zones_.winner_key(), step);
  for (int looks = 0; looks < kMostLooks[chain] && holds(number);
       ++looks, number = entry(number).older[chain]) {
    const Win win = entry(number).win;
    if (entry(number).stones != zones_.winner_key()) continue;
    if (step != kNoStep && win.step != step) continue;
    const std::uint64_t* const words = words_of(number);
    if (!added_since(words, added) || !zones_.allows(words, added)) continue;

    std::copy_n(words, zones_.words(), zone.words.begin());
    zones_.discount(zone, added);
    // One that is still of use is filed again before it is lost.
    if (looks >= kMostLooks[chain] / 2 || number + capacity_ / 2 < added_) {
      std::uint64_t* const fresh = words_of(append(win));
      if (fresh != words) std::copy_n(words, stride_, fresh);
    }
    return win;
  }
  return {};
}

std::vector<Step> KnownWins::similar(std::size_t most) {
  std::vector<std::tuple<bool, int, Step>> found;  // outside its zone?, plies, step
  FieldSet added{};
  std::uint64_t number = newest(zones_.winner_key(), kNoStep);
  for (int looks = 0; looks < kSimilarLooks && holds(number);
       ++looks, number = entry(number).older[kByStones]) {
    const Entry& old = entry(number);
    if (old.stones != zones_.winner_key()) continue;
    const std::uint64_t* const words = words_of(number);
    added_since(words, added);
    std::uint64_t taken = 0;
    for (int i = 0; i < zones_.cell_words(); ++i) taken |= added[i] & words[i];
    if (taken == 0) found.emplace_back(!zones_.allows(words, added), old.win.plies, old.win.step);
  }
  std::ranges::sort(found);
  std::vector<Step> steps;
  for (const auto& [doubtful, plies, step] : found) {
    if (steps.size() < most && std::ranges::count(steps, step) == 0) steps.push_back(step);
  }
  return steps;
}

}  // namespace pyengine
