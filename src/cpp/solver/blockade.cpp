#include "solver/blockade.hpp"

#include <utility>

#include "solver/pairing.hpp"

namespace pyengine {
namespace {

using Mask = LineSet::Mask;
using CellWeights = LineSet::ByCell<int>;

constexpr Mask kAnywhere = ~Mask{0};
constexpr Key kWorkBits = 63;
constexpr std::uint64_t kNodesPerBucket = 16;
constexpr int kPairingSteps = 60;
constexpr int kBlocksAtSight = 6;  // are first tried without a search, which gives smaller zones
constexpr int kBlocksSearched = 8;

// A line's weight in the order of moves. The breaker does best to block many lines, even long ones.
constexpr LineWeights kForMaker{0, 244, 98, 39, 16, 6, 2};
constexpr LineWeights kForBreaker{0, 122, 81, 54, 36, 24, 16};

// Two lines with the same two cells would pass for a fork.
LineSet without_repeats(const std::vector<Mask>& lines) {
  LineSet kept;
  for (const Mask line : lines) kept.add(line, std::ranges::count(kept, line) == 0);
  return kept;
}

Mask heaviest(Mask cells, const CellWeights& weights) {
  int best = std::countr_zero(cells);
  for_each_bit(cells, 0, [&](int i) { best = weights[i] > weights[best] ? i : best; });
  return Mask{1} << best;
}

// Those of `cells` that are no better than `move`.
Mask no_better_than(Mask move, Mask cells, const LineSet::ByCell<Mask>& companions) {
  Mask worse = 0;
  for_each_bit(cells, 0, [&](int i) { worse |= (companions[i] & move) != 0 ? Mask{1} << i : 0; });
  return worse;
}

// Can one move leave two lines with a single cell, once the breaker holds `block`?
bool has_fork(const LineSet& lines, Mask block = 0) {
  Mask seen = 0;
  for (const Mask line : lines) {
    if (std::popcount(line) != 2 || (line & block) != 0) continue;
    if ((seen & line) != 0) return true;
    seen |= line;
  }
  return false;
}

// Two cells with the same lines make a pair that blocks them all. This drops those lines, and
// returns the pairs.
Mask pair_twins(LineSet& lines) {
  for (Mask paired = 0;;) {
    const Mask before = paired;
    const LineSet::ByCell<Mask> companions = companions_in(lines);
    for_each_bit(lines.cells(), 0, [&](int i) {
      for_each_bit(companions[i] >> i >> 1, i + 1, [&](int j) {
        const Mask pair = Mask{1} << i | Mask{1} << j;
        if ((companions[j] & pair) == pair && (paired & pair) == 0) paired |= pair;
      });
    });
    if (paired == before) return paired;
    lines = lines.blocked(paired);
  }
}

}  // namespace

Blockade::Blockade(const Position& root, std::size_t bytes, std::function<bool()> may_go_on)
    : most_buckets_(bytes / sizeof(Bucket)), may_go_on_(std::move(may_go_on)) {
  if (root.empty_cells() > LiveLines::kMostCells || root.variant().has_fouls(kBlack)) return;
  const LiveLines live(root);
  if (std::max(live.of(kBlack).size(), live.of(kWhite).size()) >= LineSet::kCapacity) return;
  may_hold_ = true;
  movers_ = without_repeats(live.of(root.turn()));
  waiters_ = without_repeats(live.of(!root.turn()));

  const Variant& variant = root.variant();
  variant.for_each_cell([&](Cell cell) {
    if (root.empty().contains(cell)) cells_.push_back(cell);
  });
  distinct_ = kAnywhere;
  for (int symmetry = 1; symmetry < Variant::kSymmetries; ++symmetry) {
    bool holds = true;
    Mask repeated = 0;
    variant.for_each_cell([&](Cell cell) {
      const Cell image = variant.image(cell, symmetry);
      holds = holds && root.lines().at(cell) == root.lines().at(image);
      if (image < cell && root.empty().contains(cell)) repeated |= live.bit(cell);
    });
    if (holds) distinct_ &= ~repeated;
  }
}

Cell Blockade::prove_draw(std::uint64_t nodes) {
  if (!may_hold_) return kNoCell;
  deadline_ = nodes_ + nodes;
  make_room(deadline_);
  stopped_ = false;
  const auto wins_at_once = [](Mask line) { return std::has_single_bit(line); };
  mover_is_held_ = mover_is_held_ || (std::ranges::none_of(movers_, wins_at_once) &&
                                      against_maker(movers_, distinct_).has_value());
  const Defence defence = mover_is_held_ ? for_breaker(waiters_) : Defence{};
  if (defence.zone) return cells_[defence.move == 0 ? 0 : std::countr_zero(defence.move)];
  may_hold_ = stopped_;
  if (!may_hold_) table_ = {};
  return kNoCell;
}

// No line has a single cell.
Blockade::Zone Blockade::against_maker(LineSet lines, Mask moves) {
  stopped_ = stopped_ || ++nodes_ > deadline_ || !may_go_on_();
  if (stopped_) return {};
  const Mask twins = pair_twins(lines);
  if (lines.empty()) return twins;
  if (has_fork(lines)) return {};

  // Positions with the same lines are the same, whatever their stones.
  Key key = 0;
  for (const Mask line : lines) key += mix(line);
  for (const Entry& entry : bucket(key)) {
    if ((entry.stamp ^ key) <= kWorkBits) return entry.zone == 0 ? Zone{} : entry.zone | twins;
  }

  const std::uint64_t before = nodes_;
  int steps = kPairingSteps;
  Zone zone = find_pairing(lines, steps);
  nodes_ += kPairingSteps - steps;
  if (!zone && are_too_light(lines, true)) zone = lines.cells();
  if (!zone && moves == 0) return {};
  if (!zone) zone = against_each_move(lines, moves);
  // A zone does not cover the mirror images of the moves that were tried.
  if (!stopped_ && (moves == 0 || moves == kAnywhere)) {
    store(
        {.stamp = (key & ~kWorkBits) | std::bit_width(nodes_ - before), .zone = zone.value_or(0)});
  }
  return zone ? *zone | twins : zone;
}

Blockade::Zone Blockade::against_each_move(const LineSet& lines, Mask moves) {
  CellWeights weights{};
  weigh_cells(lines, kForMaker, weights);
  const LineSet::ByCell<Mask> companions = companions_in(lines);
  Mask zone = 0;
  for (moves &= lines.cells(); moves != 0;) {
    const Mask move = heaviest(moves, weights);
    const Zone answer = for_breaker(lines.taken(move)).zone;
    if (!answer) return {};
    zone |= *answer;
    moves &= *answer;
    // A worse move is answered as this one, for which this cell must be empty.
    const Mask worse = no_better_than(move, moves, companions);
    moves &= ~worse;
    if (worse != 0) zone |= move;
  }
  return zone;
}

// The zone includes the move. With no lines left, there is no move.
Blockade::Defence Blockade::for_breaker(const LineSet& lines) {
  if (lines.empty()) return {.move = 0, .zone = 0};
  const auto block = [&](Mask move, Mask makers_moves) {
    const Zone zone = against_maker(lines.blocked(move), makers_moves);
    return Defence{.move = move, .zone = zone ? *zone | move : zone};
  };
  Mask forced = 0;
  for (const Mask line : lines) forced |= std::has_single_bit(line) ? line : 0;
  if (forced != 0) return std::has_single_bit(forced) ? block(forced, kAnywhere) : Defence{};

  Mask blocks = lines.cells();
  if (has_fork(lines)) {
    for_each_bit(blocks, 0, [&](int i) {
      if (has_fork(lines, Mask{1} << i)) blocks ^= Mask{1} << i;
    });
  }
  CellWeights weights{};
  weigh_cells(lines, kForBreaker, weights);
  const LineSet::ByCell<Mask> companions = companions_in(lines);
  for (const auto& [most, makers_moves] :
       {std::pair{kBlocksAtSight, Mask{0}}, std::pair{kBlocksSearched, kAnywhere}}) {
    Mask untried = blocks;
    for (int tries = 0; tries < most && untried != 0; ++tries) {
      const Mask move = heaviest(untried, weights);
      const Defence defence = block(move, makers_moves);
      if (defence.zone || stopped_) return defence;
      untried &= ~no_better_than(move, untried, companions);
    }
  }
  return {};
}

Blockade::Bucket& Blockade::bucket(Key key) const {
  return table_[(key / (kWorkBits + 1)) % table_.size()];
}

// The first entry of a bucket keeps the most work, and the second the latest.
void Blockade::store(const Entry& entry) {
  auto& [dearest, latest] = bucket(entry.stamp);
  latest = entry;
  if ((latest.stamp & kWorkBits) >= (dearest.stamp & kWorkBits)) std::swap(dearest, latest);
}

// Most calls are short, and a large table would cost them more than their search.
void Blockade::make_room(std::uint64_t nodes) {
  const std::size_t wanted = 1 + std::min<std::uint64_t>(most_buckets_, nodes / kNodesPerBucket);
  if (wanted <= table_.size()) return;
  const ZeroedArray<Bucket> old = std::exchange(table_, ZeroedArray<Bucket>(wanted));
  for (std::size_t i = 0; i < old.size(); ++i) {
    for (const Entry& entry : old[i]) {
      if (entry.stamp != 0) store(entry);
    }
  }
}

}  // namespace pyengine
