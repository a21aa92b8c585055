#include "engine/engine.hpp"

#include <map>
#include <string>
#include <tuple>

#include "bindings/bindings.hpp"
#include "bindings/engine/names.hpp"
#include "engine/chances.hpp"
#include "engine/explain.hpp"
#include "solver/solve_task.hpp"

namespace pyengine::bindings {
namespace {

using LimitTuple = std::tuple<int, std::uint64_t, double, double, double>;

Limits to_limits(const LimitTuple& limit) {
  const auto [depth, nodes, time, clock, increment] = limit;
  return {.depth = depth, .nodes = nodes, .time = time, .clock = clock, .increment = increment};
}

py::tuple to_python(const Variant& variant, const Report& report) {
  py::list lines;
  for (const Line& line : report.lines) {
    lines.append(py::make_tuple(line.score, indices(variant, line.moves)));
  }
  return py::make_tuple(lines, report.draw, report.depth, report.nodes, report.evaluations,
                        report.seconds, report.stopped_by);
}

py::list list_tunables() {
  py::list rows;
  for (const TunableInfo& info : kTunables) {
    rows.append(py::make_tuple(info.name, Tunables{}.*info.field, info.low, info.high, info.step,
                               info.meaning));
  }
  return rows;
}

std::shared_ptr<Settings> make_settings(
    int crop_margin, bool selective, double defence, Evaluation evaluation,
    const std::map<std::string, int, std::less<>>& tuning, std::shared_ptr<PatternWeights> patterns,
    const std::array<std::shared_ptr<NetworkWeights>, kRules>& networks) {
  auto settings = std::make_shared<Settings>();
  settings->crop_margin = crop_margin;
  settings->selective = selective;
  settings->defence = static_cast<int>(defence * Settings::kEvenStyle);
  settings->evaluation = evaluation;
  for (const TunableInfo& info : kTunables) {
    const auto given = tuning.find(info.name);
    if (given != tuning.end()) settings->tunables.*info.field = given->second;
  }
  settings->patterns = std::move(patterns);
  std::ranges::copy(networks, settings->networks.begin());
  return settings;
}

std::shared_ptr<SearchTask> start_search(Engine& engine, const Board& board,
                                         std::shared_ptr<Settings> settings,
                                         const LimitTuple& limit, int multipv,
                                         const std::vector<int>& root_moves, int level,
                                         int temperature, std::uint64_t seed, bool stream,
                                         bool pondering, bool on_this_thread) {
  Request request{.limits = to_limits(limit),
                  .multipv = multipv,
                  .root_moves = {},
                  .level = level,
                  .temperature = temperature,
                  .seed = seed,
                  .stream = stream,
                  .pondering = pondering};
  for (const int index : root_moves) request.root_moves.push_back(board.variant().cell_at(index));
  auto task = engine.prepare(board, std::move(settings), std::move(request));
  if (on_this_thread || task->is_tiny()) {
    engine.adopt(task);
    without_gil([&] { task->run(); });
  } else {
    engine.launch(task);
  }
  return task;
}

std::string explain_move(const Board& board, int index, const Settings* settings) {
  const Cell move = board.variant().cell_at(index);
  if (settings == nullptr) return explain(board, move);
  std::string sentence;
  without_gil([&] { sentence = explain(board, move, *settings); });
  return sentence;
}

void bind_tasks(py::module_& module) {
  py::class_<Task, std::shared_ptr<Task>>(module, "Task", py::module_local())
      .def("stop", &Task::stop)
      .def("done", &Task::done)
      .def(
          "wait",
          [](Task& task, double seconds) {
            if (!task.done()) without_gil([&] { task.wait(seconds); });
            return task.done();
          },
          py::arg("seconds"));

  py::class_<SearchTask, Task, std::shared_ptr<SearchTask>>(module, "Search", py::module_local())
      .def("result",
           [](const SearchTask& task) { return to_python(task.variant(), task.result()); })
      .def("take_reports",
           [](SearchTask& task) {
             py::list reports;
             for (const Report& report : task.take_reports()) {
               reports.append(to_python(task.variant(), report));
             }
             return reports;
           })
      .def(
          "wait_for_report",
          [](SearchTask& task, double seconds) {
            without_gil([&] { task.wait_for_report(seconds); });
          },
          py::arg("seconds"));
}

}  // namespace

void bind_engine(py::module_& module) {
  using py::arg;
  module.def("tunables", &list_tunables);
  py::class_<Settings, std::shared_ptr<Settings>>(module, "Settings", py::module_local())
      .def(py::init(&make_settings), arg("crop_margin"), arg("selective"), arg("defence"),
           arg("evaluation"), arg("tuning"), arg("patterns").none(false), arg("networks"));
  module.def("explain", &explain_move, arg("board"), arg("index"), arg("settings"));
  module.attr("POINTS_PER_LOGIT") = kPointsPerLogit;
  module.def("win_probability", &win_probability, arg("score"));
  module.def("draw_probability", &draw_probability, arg("score"), arg("draw"));
  bind_tasks(module);

  const py::class_<Engine::Hold, std::shared_ptr<Engine::Hold>> hold(module, "Hold",
                                                                     py::module_local());
  py::class_<Engine>(module, "Engine", py::module_local())
      .def(py::init<int, std::size_t>(), arg("threads"), arg("hash_mb"))
      .def("search", &start_search, arg("board"), arg("settings"), arg("limit"), arg("multipv"),
           arg("root_moves"), arg("level"), arg("temperature"), arg("seed"), arg("stream"),
           arg("pondering"), arg("on_this_thread"))
      .def(
          "solve",
          [](Engine& engine, const Board& board, const Settings& settings, const LimitTuple& limit,
             bool fours_only, bool shortest) {
            return engine.solve(board, settings, to_limits(limit), fours_only, shortest);
          },
          arg("board"), arg("settings"), arg("limit"), arg("fours_only"), arg("shortest"))
      .def("task", &Engine::task)
      .def("stopping", &Engine::stopping)
      .def("evaluate", &Engine::evaluate, arg("board"), arg("settings"))
      .def("new_game", &Engine::new_game)
      .def("after_fork", &Engine::after_fork);
}

}  // namespace pyengine::bindings
