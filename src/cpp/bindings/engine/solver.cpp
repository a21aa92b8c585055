#include "bindings/bindings.hpp"
#include "bindings/engine/names.hpp"
#include "engine/puzzle_task.hpp"
#include "solver/case_prover.hpp"
#include "solver/solve_task.hpp"

namespace pyengine::bindings {
namespace {

py::tuple to_python(const Solution& solution) {
  const py::bytes steps(reinterpret_cast<const char*>(solution.steps.data()),
                        solution.steps.size() * sizeof(solution.steps[0]));
  return py::make_tuple(solution.verdict, solution.drawing_move, steps, solution.first_step,
                        py::bytes(solution.certificate), solution.nodes, solution.seconds,
                        solution.stopped_by);
}

std::shared_ptr<CaseTask> start_case(std::shared_ptr<CaseProver> prover, const Board& board,
                                     int origin, std::pair<int, int> reply,
                                     std::pair<int, int> fence, std::string hint,
                                     std::uint64_t nodes) {
  auto task = std::make_shared<CaseTask>(std::move(prover),
                                         CaseProver::Job{.board = board,
                                                         .origin = board.variant().cell_at(origin),
                                                         .reply = {reply.first, reply.second},
                                                         .fence = {fence.first, fence.second},
                                                         .hint = std::move(hint),
                                                         .nodes = nodes});
  task->start();
  return task;
}

PuzzleSeries make_series(std::shared_ptr<Settings> settings, const Board& start, int moves,
                         std::uint64_t seed) {
  return {.settings = std::move(settings), .start = start, .moves = moves, .seed = seed};
}

std::shared_ptr<PuzzleTask> start_puzzle(std::shared_ptr<PuzzleSeries> series) {
  auto task = std::make_shared<PuzzleTask>(std::move(series));
  task->start();
  return task;
}

}  // namespace

void bind_solver(py::module_& module) {
  using py::arg;
  py::class_<SolveTask, Task, std::shared_ptr<SolveTask>>(module, "Solve", py::module_local())
      .def("result", [](const SolveTask& task) { return to_python(task.result()); })
      .def("is_shortest", [](const SolveTask& task) { return task.result().is_shortest; });
  module.attr("MOST_PUZZLE_MOVES") = PuzzleSeries::kMostMoves;
  py::class_<PuzzleTask, Task, std::shared_ptr<PuzzleTask>>(module, "Puzzle", py::module_local())
      .def("result", [](const PuzzleTask& task) { return to_python(task.result()); })
      .def("is_shortest", [](const PuzzleTask& task) { return task.result().is_shortest; })
      .def("moves", [](const PuzzleTask& task) {
        return indices(task.board().variant(), task.board().moves());
      });
  py::class_<PuzzleSeries, std::shared_ptr<PuzzleSeries>>(module, "PuzzleSeries",
                                                          py::module_local())
      .def(py::init(&make_series), arg("settings"), arg("start"), arg("moves"), arg("seed"))
      .def("start_next", &start_puzzle);

  py::class_<CaseTask, Task, std::shared_ptr<CaseTask>>(module, "Case", py::module_local())
      .def("result", [](const CaseTask& task) {
        return py::make_tuple(py::bytes(task.result().certificate), task.result().nodes);
      });
  py::class_<CaseProver, std::shared_ptr<CaseProver>>(module, "CaseProver", py::module_local())
      .def(py::init<Settings, std::size_t>(), arg("settings"), arg("megabytes"))
      .def("start", &start_case, arg("board"), arg("origin"), arg("reply"), arg("fence"),
           arg("hint"), arg("nodes"));
}

}  // namespace pyengine::bindings
