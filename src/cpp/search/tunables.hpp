// Every search constant, declared once. Depths are in sixteenths of a ply, values in points (200
// to a logit), and move scores and surprises in 64ths of a bit.
#pragma once

#include <array>
#include <string_view>

namespace pyengine {

// name, default, lowest, highest, a step that just matters, meaning
// clang-format off
#define PYENGINE_TUNABLES(X) \
  X(crop_rays,            0,    0,    5,   1, "How far along its eight rays a stone widens the crop") \
  X(window,              25,    5, 9999,   8, "Half the width of the first aspiration window") \
  X(block_cost,         -13,  -15,   16,   3, "Depth that the forced block of a four takes") \
  X(futility_base,        3, -100,  400,  15, "Reverse futility: the margin at depth zero") \
  X(futility_slope,      88,    5,  999,   7, "Reverse futility: the margin per ply") \
  X(futility_improving,  26,    0,  200,  12, "Reverse futility: less margin if the value is rising") \
  X(futility_threat,     87, -100,  999,  20, "Reverse futility: more margin under a threat") \
  X(futility_swing,      47,    0,   64,   8, "Reverse futility: 64ths of the margin that follow the fall") \
  X(razor_base,          48,    0, 9999,  20, "Razoring: the margin at depth zero") \
  X(razor_slope,         42,    0,  999,  12, "Razoring: the margin per ply") \
  X(razor_swing,         48,    0,   64,   8, "Razoring: 64ths of the margin that follow the rise") \
  X(fours_margin,       953,    0, 9999, 100, "No leaf search for fours this far below alpha") \
  X(count_base,          44,   16, 9999,  10, "Move-count pruning: sixteenths of a move at depth zero") \
  X(count_slope,         32,    0,  200,   4, "Move-count pruning: sixteenths of a move per ply") \
  X(count_worsening,     11,    1,   16,   2, "Move-count pruning: sixteenths kept if not improving") \
  X(reduce_late,         44,    0,  300,  10, "Reduction by log depth times log move number") \
  X(reduce_surprise,      6,    0,   32,   2, "Reduction per bit of surprise") \
  X(reduce_base,          5,  -64,   64,   5, "Reduction of every move after the first") \
  X(reduce_cut,          26,    0,   64,   5, "More reduction where a cut-off is expected") \
  X(reduce_main,         29,    0,   64,   5, "Less reduction on the main line") \
  X(reduce_worsening,    24,    0,   64,   4, "More reduction if the value is not rising") \
  X(reduce_delay,        38,  -32,   64,   5, "More reduction for a four played under a threat") \
  X(correct_last,        18,    0,  128,  10, "Correction: 64ths of the error after the last move") \
  X(correct_pair,        49,    0,  128,  10, "Correction: the same after the last two moves") \
  X(correct_lines,       48,    0,  128,  10, "Correction: the same after the last move on the same lines") \
  X(correct_earlier,     43,    0,  128,  10, "Correction: the same for the move before") \
  X(correct_rate,        17,    0,  128,   4, "Correction: how fast errors are learned") \
  X(correct_most,       319,   10, 2000,  60, "Correction: the largest error that counts") \
  X(shortlist_depth,    112,    0, 4000,  16, "Below this depth, a node tries only its shortlist") \
  X(shortlist_span,     384,   64,  999,  32, "How far below the best a shortlisted move may score") \
  X(history_weight,     161,    0,  400,  20, "Move score for the best history")
// clang-format on

struct Tunables {
#define PYENGINE_FIELD(name, initial, low, high, step, meaning) \
  int name = (initial);                                         \
  static_assert((low) <= (initial) && (initial) <= (high));
  PYENGINE_TUNABLES(PYENGINE_FIELD)
#undef PYENGINE_FIELD
};

struct TunableInfo {
  std::string_view name;
  int Tunables::* field;
  int low;
  int high;
  int step;
  std::string_view meaning;
};

#define PYENGINE_INFO(name, initial, low, high, step, meaning) \
  TunableInfo{#name, &Tunables::name, low, high, step, meaning},
[[maybe_unused]] inline constexpr std::array kTunables{PYENGINE_TUNABLES(PYENGINE_INFO)};
#undef PYENGINE_INFO

}  // namespace pyengine
