// What searches find, as the objects of src/types.ts.
#pragma once

#include <optional>

#include "binding.hpp"
#include "engine/chances.hpp"
#include "proof/guide.hpp"
#include "search/score.hpp"
#include "solver/solve_task.hpp"

namespace pyengine::js {

[[nodiscard]] inline val to_score(int value, std::optional<int> draw) {
  const std::optional<double> drawn = draw_probability(value, draw);
  val score = val::object();
  score.set("value", value);
  score.set("matePlies", is_mate(value) ? val((value > 0 ? kMate : -kMate) - value) : val::null());
  score.set("winProbability", win_probability(value));
  score.set("drawProbability", drawn ? val(*drawn) : val::null());
  return score;
}

// Its moves are seen through one of the board's symmetries.
[[nodiscard]] inline val to_result(const Variant& variant, const Report& report, int symmetry) {
  const auto to_line = [&](const Line& line) {
    const val pv = array_of(
        line.moves, [&](Cell cell) { return point_name(variant, variant.image(cell, symmetry)); });
    val found = val::object();
    found.set("move", pv[0]);
    found.set("score", to_score(line.score, report.draw));
    found.set("pv", pv);
    return found;
  };
  val result = to_line(report.lines[0]);
  result.set("lines", array_of(report.lines, to_line));
  result.set("depth", report.depth);
  result.set("nodes", static_cast<double>(report.nodes));
  result.set("time", report.seconds);
  result.set("stoppedBy", name_of(bindings::kStoppedByNames, report.stopped_by));
  return result;
}

[[nodiscard]] inline std::vector<Cell> line_of(const Board& board, const Solution& solution) {
  if (solution.verdict == Verdict::kUnknown) return {};
  if (solution.verdict == Verdict::kDraw) return {board.variant().cell_at(solution.drawing_move)};
  Guide guide = solution.certificate.empty() ? Guide(board, solution.steps, solution.first_step)
                                             : Guide({solution.certificate, false});
  return guide.line(guide.start(0), board);
}

[[nodiscard]] inline val to_solution(const Board& board, const Solution& solution) {
  const val pv = points(board.variant(), line_of(board, solution));
  val found = val::object();
  found.set("verdict", name_of(bindings::kVerdictNames, solution.verdict));
  found.set("move", pv[0].isUndefined() ? val::null() : pv[0]);
  found.set("pv", pv);
  found.set("plies", solution.plies == 0 ? val::null() : val(solution.plies));
  found.set("isShortest", solution.is_shortest);
  found.set("nodes", static_cast<double>(solution.nodes));
  found.set("time", solution.seconds);
  found.set("stoppedBy", name_of(bindings::kStoppedByNames, solution.stopped_by));
  return found;
}

}  // namespace pyengine::js
