#include "bindings/bindings.hpp"
#include "board/tactics.hpp"
#include "solver/solve_task.hpp"

namespace pyengine::bindings {
namespace {

py::tuple to_python(const Solution& solution) {
  const py::bytes steps(reinterpret_cast<const char*>(solution.steps.data()),
                        solution.steps.size() * sizeof(solution.steps[0]));
  return py::make_tuple(static_cast<int>(solution.verdict), solution.drawing_move, steps,
                        solution.first_step, solution.nodes, solution.seconds,
                        static_cast<int>(solution.stopped_by));
}

// The move and the plies. A Position is slow to make, so a proof keeps one for all its steps.
std::pair<int, int> find_short_win(Position& scratch, const Board& board) {
  scratch.reset(board, Crop{});
  const Forced win = short_win(scratch);
  if (win.plies <= 0) throw std::invalid_argument("the proof does not fit its position");
  return {board.variant().index(win.move), win.plies};
}

}  // namespace

void bind_solver(py::module_& module) {
  py::class_<SolveTask, Task, std::shared_ptr<SolveTask>>(module, "Solve", py::module_local())
      .def("result", [](const SolveTask& task) { return to_python(task.result()); });
  py::class_<Position>(module, "ShortWins", py::module_local())
      .def(py::init<>())
      .def("find", &find_short_win, py::arg("board"));
}

}  // namespace pyengine::bindings
