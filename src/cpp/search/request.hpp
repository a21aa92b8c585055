// What is asked of a search, and what it reports.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "board/types.hpp"
#include "search/limits.hpp"

namespace pyengine {

constexpr int kAnalyse = 0;  // in place of a level
constexpr int kFullStrength = 10;

struct Request {
  Limits limits;
  int multipv = 1;
  std::vector<Cell> root_moves;  // legal moves; all of them if empty
  int level = kAnalyse;
  int temperature = 0;     // in points, on top of the level's own: see luck_of()
  std::uint64_t seed = 0;  // for a level's mistakes, and the temperature
  bool stream = false;     // report each depth, not only the end
  bool proving = false;    // only a win matters, and a long one need not be the fastest
  bool pondering = false;  // in the opponent's time: it must be ready to stop at any moment
};

struct Line {
  int score = 0;
  std::vector<Cell> moves;
};

struct Report {
  std::vector<Line> lines;  // best first
  std::optional<int> draw;  // the position's chance of a draw, as a logit in points
  int depth = 0;
  std::uint64_t nodes = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  StoppedBy stopped_by = StoppedBy::kRunning;
};

}  // namespace pyengine
