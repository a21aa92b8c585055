#include "search/root_moves.hpp"

#include <algorithm>
#include <array>

#include "board/tactics.hpp"

namespace pyengine {
namespace {

// A weaker level errs as people do: it thinks less far, only some of the natural moves occur to
// it, and now and then it fails to notice a threat.
struct Level {
  std::uint64_t nodes;
  int considered;  // how many moves occur to it; 0 for all
  int whim;        // noise on how natural a move looks, in 64ths of a bit
  int miss_three;  // the chance in 100 of not seeing an open three or a four-three
  int miss_four;
};

constexpr std::array<Level, kFullStrength + 1> kLevels{{
    {0, 0, 0, 0, 0},  // analysis
    {1, 1, 700, 60, 20},
    {1, 1, 450, 25, 4},
    {1, 1, 280, 6, 0},
    {1, 2, 220, 0, 0},
    {120, 4, 120, 0, 0},
    {700, 8, 0, 0, 0},
    {2'500, 0, 0, 0, 0},
    {9'000, 0, 0, 0, 0},
    {35'000, 0, 0, 0, 0},
    {0, 0, 0, 0, 0},
}};

void add_all_moves(Position& position, MoveList& moves) {
  moves.clear();
  position.add_moves(moves, Scope::kBoard);
}

// The crop of a first stone near an edge leaves out the cells that matter most.
void add_centre(const Position& position, MoveList& moves) {
  const Variant& variant = position.variant();
  const int stones = variant.area() - position.empty_cells();
  if (stones > 3) return;
  if (stones == 0) moves.clear();
  for (const int y : {(variant.height() - 1) / 2, variant.height() / 2}) {
    for (const int x : {(variant.width() - 1) / 2, variant.width() / 2}) {
      if (position.empty().contains(variant.cell(x, y))) moves.add_once(variant.cell(x, y));
    }
  }
}

// Even when every move loses, the ones here put up a fight. True if they answer a threat.
bool add_sensible_moves(Searcher& searcher, const Request& request, MoveList& moves) {
  Position& position = searcher.position();
  const Forced forced = judge(position);
  if (forced.move != kNoCell && !position.is_forbidden(forced.move)) {
    moves.add(forced.move);
    return true;
  }
  const bool threatened = forced.move == kNoCell && candidates(position, moves) != 0;
  if (moves.empty()) {
    position.threats().for_each(!position.turn(), kUnstoppable, [&](Cell cell) {
      if (!position.is_forbidden(cell)) moves.add(cell);
    });
  }
  if (moves.empty()) position.add_moves(moves);
  if (moves.empty()) add_all_moves(position, moves);
  if (!threatened && searcher.selective() && request.multipv == 1) add_centre(position, moves);
  return threatened;
}

// Replaces the answers to a threat with the moves of someone who has not seen it.
bool overlook_threat(Position& position, const Level& level, std::uint64_t seed, MoveList& moves) {
  const Threats& threats = position.threats();
  const Color us = position.turn();
  if (threats.any(us, kWin)) return false;
  const int chance = threats.any(!us, kWin) ? level.miss_four : level.miss_three;
  if (static_cast<int>(mix(seed) % 100) >= chance) return false;
  MoveList others;
  position.add_moves(others);
  others.keep_if([&](Cell cell) { return !moves.contains(cell); });
  if (others.empty()) return false;
  moves = others;
  return true;
}

}  // namespace

std::uint64_t node_limit_of(int level) { return kLevels.at(level).nodes; }

std::vector<MoveQueue::Item> choose_root_moves(Searcher& searcher, const Request& request) {
  Position& position = searcher.position();
  const Level& level = kLevels.at(request.level);
  MoveList moves;
  bool threatened = false;
  for (const Cell cell : request.root_moves) moves.add(cell);
  if (moves.empty()) {
    threatened = add_sensible_moves(searcher, request, moves);
    // More lines are wanted than there are sensible moves, or than a known win shows.
    if (moves.size() < request.multipv) add_all_moves(position, moves);
    if (threatened && overlook_threat(position, level, request.seed, moves)) threatened = false;
  }

  std::vector<MoveQueue::Item> items;
  items.reserve(static_cast<std::size_t>(moves.size()));
  MoveQueue queue = searcher.order(moves, threatened);
  for (auto item = queue.next(); item.move != kNoCell; item = queue.next()) items.push_back(item);
  if (level.considered == 0) return items;

  for (auto& item : items) {
    const std::uint64_t roll = mix(request.seed + static_cast<std::uint64_t>(item.move) + 1);
    item.surprise += static_cast<int>(roll % static_cast<std::uint64_t>(level.whim + 1));
  }
  std::stable_sort(items.begin(), items.end(),
                   [](const auto& a, const auto& b) { return a.surprise < b.surprise; });
  items.resize(std::min(items.size(), static_cast<std::size_t>(level.considered)));
  return items;
}

}  // namespace pyengine
