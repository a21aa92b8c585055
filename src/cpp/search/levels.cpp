#include "search/levels.hpp"

#include <algorithm>
#include <array>

namespace pyengine {
namespace {

// A weaker level errs as people do: it thinks less far, only some of the natural moves occur to
// it, and now and then it fails to notice a threat.
struct Level {
  std::uint64_t nodes;
  int considered;    // how many moves occur to it; 0 for all
  int policy_noise;  // noise on how natural a move looks, in 64ths of a bit
  int miss_three;    // the chance in 100 of not seeing an open three or a four-three
  int miss_four;
  int temperature;  // in points: see luck_of()
};

constexpr std::array<Level, kFullStrength + 1> kLevels{{
    {0, 0, 0, 0, 0, 0},  // analysis
    {1, 1, 800, 84, 51, 0},
    {1, 1, 520, 51, 19, 0},
    {1, 1, 270, 20, 2, 0},
    {1, 3, 190, 9, 0, 10},
    {200, 5, 110, 4, 0, 33},
    {690, 0, 0, 0, 0, 35},
    {1'800, 0, 0, 0, 0, 29},
    {5'200, 0, 0, 0, 0, 21},
    {19'500, 0, 0, 0, 0, 13},
    {0, 0, 0, 0, 0, 0},
}};

// What a roll is for. The last two have a cell added to them.
constexpr int kOverlook = 0;
constexpr int kPolicyNoise = 1;
constexpr int kLuck = kPolicyNoise + kMaxCells;

// A random number of the request's own, for one purpose. A seed may serve for a whole game.
std::uint64_t roll(const Request& request, const Position& position, int purpose) {
  return mix(mix(request.seed ^ position.key()) + static_cast<std::uint64_t>(purpose));
}

}  // namespace

bool overlook_threat(Position& position, const Request& request, MoveList& moves) {
  const Level& level = kLevels.at(request.level);
  const Threats& threats = position.threats();
  const Color us = position.turn();
  if (threats.any(us, kWin)) return false;
  const int chance = threats.any(!us, kWin) ? level.miss_four : level.miss_three;
  if (static_cast<int>(roll(request, position, kOverlook) % 100) >= chance) return false;
  MoveList others;
  position.add_moves(others);
  others.keep_if([&](Cell cell) { return !moves.contains(cell); });
  if (others.empty()) return false;
  moves = others;
  return true;
}

bool keep_considered(const Position& position, const Request& request,
                     std::vector<MoveQueue::Item>& items) {
  const Level& level = kLevels.at(request.level);
  if (level.considered == 0) return false;
  for (auto& item : items) {
    item.surprise += static_cast<int>(roll(request, position, kPolicyNoise + item.move) %
                                      static_cast<std::uint64_t>(level.policy_noise + 1));
  }
  std::stable_sort(items.begin(), items.end(),
                   [](const auto& a, const auto& b) { return a.surprise < b.surprise; });
  if (std::ssize(items) <= level.considered) return false;
  items.resize(static_cast<std::size_t>(level.considered));
  return true;
}

int luck_of(const Request& request, const Position& position, Cell move) {
  const int temperature = kLevels.at(request.level).temperature + request.temperature;
  if (temperature == 0) return 0;
  // -ln(-ln(u)) for a uniform u, in integers so that a seed gives the same game on every CPU.
  // Each logarithm is in 64ths of a bit, and 92 of those make one natural unit.
  const auto uniform = static_cast<std::uint32_t>(roll(request, position, kLuck + move) >> 32);
  const int exponential = 32 * 64 - log2_64(uniform);
  return temperature * (log2_64(92) - log2_64(static_cast<std::uint32_t>(exponential))) / 92;
}

std::uint64_t node_limit_of(int level) { return kLevels.at(level).nodes; }

}  // namespace pyengine
