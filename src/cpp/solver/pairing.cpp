#include "solver/pairing.hpp"

#include "board/types.hpp"

namespace pyengine {
namespace {

using Mask = LineSet::Mask;

// By a line's free cells: the gain of a pair that serves it, and the cost of one that only takes a
// cell from it. A line with two cells has none to spare.
constexpr int kRuin = 1 << 20;
constexpr std::array<int, kMaxConnect + 1> kGains{0, 0, 6, 6, 3, 2, 2};
constexpr std::array<int, kMaxConnect + 1> kCosts{0, 0, kRuin, 6, 2, 1, 1};

struct Pair {
  Mask cells = 0;
  int worth = -kRuin / 2;
};

// The two best pairs for the line with the fewest cells. With one, most pairings are missed, and
// a third costs more than it finds.
std::array<Pair, 2> best_pairs(const LineSet& lines) {
  const Mask tightest = std::ranges::min(lines, {}, [](Mask line) { return std::popcount(line); });
  LineSet crossing;
  for (const Mask line : lines) crossing.add(line, (line & tightest) != 0);

  std::array<Pair, 2> best;
  for_each_bit(tightest, 0, [&](int first) {
    for_each_bit(tightest >> first >> 1, first + 1, [&](int second) {
      Pair pair{.cells = Mask{1} << first | Mask{1} << second, .worth = 0};
      for (const Mask line : crossing) {
        const Mask shared = line & pair.cells;
        const int size = std::popcount(line);
        pair.worth += shared == pair.cells ? kGains[size] : shared != 0 ? -kCosts[size] : 0;
      }
      if (pair.worth > best[0].worth) std::swap(pair, best[0]);
      if (pair.worth > best[1].worth) best[1] = pair;
    });
  });
  return best;
}

}  // namespace

std::optional<Mask> find_pairing(const LineSet& lines, int& steps) {
  if (lines.empty()) return 0;
  if (steps == 0) return {};
  --steps;
  for (const Pair& pair : best_pairs(lines)) {
    if (pair.cells == 0) break;
    LineSet rest;
    for (const Mask line : lines) {
      rest.add(line & ~pair.cells, (line & pair.cells) != pair.cells);
    }
    if (const auto others = find_pairing(rest, steps)) return *others | pair.cells;
  }
  return {};
}

}  // namespace pyengine
