// Every constant of the search that can be tuned, declared once. selectivity.hpp has the formulas.
//
// Depths and reductions are in sixteenths of a ply. Margins are in points: 0 is even, and +200 is
// about a 73% chance to win. A move score is a logarithm: 64 more makes a move twice as likely.
#pragma once

#include <array>
#include <string_view>

namespace pyengine {

// name, default, lowest, highest, the step that SPSA tries, meaning
// clang-format off
#define PYENGINE_TUNABLES(X) \
  X(crop_rays,            0,    0,    5,   1, "Cells along a stone's eight rays that also count as near it") \
  X(window,              39,    5, 9999,   8, "Half the width of the first aspiration window") \
  X(block_cost,          -9,  -15,   16,   3, "Depth used by the block of a four; below 16, an extension") \
  X(extend_threat,        3,  -16,   12,   3, "Depth added for the moves of a node under a threat") \
  X(extend_sharp,         5,  -16,   16,   3, "Depth added for every four grades of swing above the usual") \
  X(reduce_unknown,      18,    0,   48,   6, "Internal iterative reduction: depth taken where a hash move is missing") \
  X(futility_base,      -32, -100,  400,  15, "Reverse futility: the margin at depth zero") \
  X(futility_slope,      78,    5,  999,   7, "Reverse futility: the margin per ply") \
  X(futility_improving,  38,    0,  200,  12, "Reverse futility: less margin when improving") \
  X(futility_threat,     88, -100,  999,  20, "Reverse futility: more margin under a threat") \
  X(futility_swing,      53,    0,   64,   8, "Reverse futility: 64ths of the margin that scale with the swing") \
  X(futility_cut,        24, -100,  200,  15, "Reverse futility: more margin at a cut node") \
  X(futility_corrected,  32,    0,  128,  10, "Reverse futility: 64ths of the correction's size that are added") \
  X(futility_known,       8,    0,   16,   2, "Reverse futility: sixteenths of a table entry's depth that need no margin") \
  X(probcut_depth,       76,   32, 4000,  12, "ProbCut: the least depth") \
  X(probcut_lead,       170,    0,  999,  30, "ProbCut: how far above beta the evaluation must be") \
  X(probcut_reduce,      55,   16,  200,   8, "ProbCut: how much shallower its search is") \
  X(probcut_margin,     150,    1,  999,  20, "ProbCut: how far above beta that search must score") \
  X(razor_base,           3,    0, 9999,  20, "Razoring: the margin at depth zero") \
  X(razor_slope,         72,    0,  999,  12, "Razoring: the margin per ply squared") \
  X(razor_swing,         44,    0,   64,   8, "Razoring: 64ths of the margin that scale with the swing") \
  X(fours_margin,       953,    0, 9999, 100, "A leaf this far below alpha skips its search for fours") \
  X(count_base,          43,   16, 9999,  10, "Late move pruning: sixteenths of a move at depth zero") \
  X(count_slope,         35,    0,  200,   4, "Late move pruning: sixteenths of a move per ply") \
  X(count_worsening,     15,    1,   16,   2, "Late move pruning: sixteenths of the moves kept if not improving") \
  X(count_main,          18,    0,  400,  20, "Late move pruning: sixteenths of a move more at a PV node") \
  X(count_behind,        70,    0, 9999,  25, "Late move pruning: a node this far below alpha keeps half its moves") \
  X(prune_base,         275,   64, 9999,  50, "Policy pruning: the most surprise that is searched at depth zero") \
  X(prune_slope,         45,    0,  999,  12, "Policy pruning: more surprise per ply") \
  X(root_base,          394,   64, 9999,  64, "Policy pruning at the root: the most surprise at depth zero") \
  X(root_slope,          51,    0,  999,  10, "Policy pruning at the root: more surprise per ply") \
  X(reduce_late,         34,    0,  300,  10, "LMR: the factor on log(depth) times log(move number)") \
  X(reduce_surprise,      9,    0,   32,   2, "LMR: more for each halving of the move's probability") \
  X(reduce_base,         -2,  -64,   64,   5, "LMR: the base, for every move after the first") \
  X(reduce_cut,          28,    0,   64,   5, "LMR: more at a cut node") \
  X(reduce_main,         32,    0,   64,   5, "LMR: less at a PV node") \
  X(reduce_worsening,    21,    0,   64,   4, "LMR: more when not improving") \
  X(reduce_delay,        52,  -32,   64,   5, "LMR: more for a four played under a threat") \
  X(reduce_behind,       37,  -64,  128,  16, "LMR: more for an evaluation 512 points below alpha") \
  X(reduce_history,      21,    0,  128,   6, "LMR: less for the highest possible history") \
  X(reduce_first,         6,    0,   32,   3, "Depth taken from a first move for each halving of its probability") \
  X(reduce_raised,       12,    0,   32,   6, "Depth taken from a node's other moves once one has raised alpha") \
  X(deeper_margin,       60,    0, 9999,  15, "LMR: a move this far above alpha is searched again half a ply deeper") \
  X(fail_high_trim,       4,    0,   16,   3, "Sixteenths of a shallow score's excess over beta that are taken off") \
  X(fail_low_trim,        4,    0,   16,   3, "The same for its shortfall below alpha") \
  X(correct_last,        18,    0,  128,  10, "Correction history: weight in 64ths, by the last move") \
  X(correct_pair,        49,    0,  128,  10, "Correction history: weight by the last two moves") \
  X(correct_lines,       48,    0,  128,  10, "Correction history: weight by the last move and its lines") \
  X(correct_earlier,     43,    0,  128,  10, "Correction history: weight by the move before and its lines") \
  X(correct_rate,         9,    0,  128,   4, "Correction history: how fast errors are learned") \
  X(correct_most,       319,   10, 2000,  60, "Correction history: the largest error that counts") \
  X(shortlist_depth,    112,    0, 4000,  16, "Below this depth, a node tries only its likeliest moves") \
  X(shortlist_span,     414,   64,  999,  32, "How far below the best a shortlisted move may score") \
  X(history_rate,        26,    1,   99,   5, "The history's bonus, in fours for each ply of depth") \
  X(history_weight,     150,    0,  400,  20, "Move score added for the highest possible history")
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
