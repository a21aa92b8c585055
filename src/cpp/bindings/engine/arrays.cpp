// Boards and evaluations as NumPy arrays.
#include <pybind11/numpy.h>

#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "bindings/bindings.hpp"
#include "board/grid.hpp"
#include "engine/appraiser.hpp"

namespace pyengine::bindings {
namespace {

using FloatArray = py::array_t<float, py::array::c_style>;
using ByteArray = py::array_t<std::int8_t, py::array::c_style | py::array::forcecast>;

// Calls visit(span): of bytes if the array holds them, and else of its numbers as doubles.
template <typename Visit>
void with_numbers(const py::array& array, Visit&& visit) {
  const auto size = static_cast<std::size_t>(array.size());
  if (py::isinstance<py::array_t<std::int8_t>>(array)) {
    visit(std::span(ByteArray(array).data(), size));
  } else {
    visit(std::span(py::array_t<double, py::array::c_style | py::array::forcecast>(array).data(),
                    size));
  }
}

void require_size(const py::array& array, py::ssize_t size) {
  if (array.size() != size) throw std::invalid_argument("an array has the wrong size");
}

// 1 is Black and -1 White; 0 leaves it to the stones.
std::optional<Color> turn_of(int number) {
  if (number == 0) return std::nullopt;
  return number > 0 ? kBlack : kWhite;
}

py::tuple from_grid(const Board& empty, const py::array& grid, int turn) {
  require_size(grid, empty.variant().area());
  Board board(empty);
  with_numbers(grid, [&](auto cells) { set_up_from_grid(board, cells, turn_of(turn)); });
  const State state = board.state();
  const bool white_to_move = board.turn() == kWhite;
  return py::make_tuple(std::move(board), white_to_move, state);
}

FloatArray input_planes(const Board& board) {
  FloatArray planes({kInputPlanes, board.variant().height(), board.variant().width()});
  write_input_planes(board, {planes.mutable_data(), static_cast<std::size_t>(planes.size())});
  return planes;
}

FloatArray policy_of(Appraiser& appraiser, const Board& board, const Settings& settings) {
  FloatArray policy({board.variant().height(), board.variant().width()});
  appraiser.appraise(board, settings,
                     {policy.mutable_data(), static_cast<std::size_t>(policy.size())});
  return policy;
}

// `first` is the number by which an error calls the first of these grids.
void appraise_grids(Appraiser& appraiser, const Board& empty, const Settings& settings,
                    const py::array& grids, const ByteArray& turns, std::size_t first,
                    FloatArray& chances, FloatArray& policies) {
  const auto area = static_cast<std::size_t>(empty.variant().area());
  const std::span movers(turns.data(), static_cast<std::size_t>(turns.size()));
  require_size(chances, turns.size());
  require_size(grids, turns.size() * empty.variant().area());
  require_size(policies, grids.size());
  float* const chance = chances.mutable_data();
  float* const policy = policies.mutable_data();
  with_numbers(grids, [&](auto cells) {
    without_gil([&] {
      Board board(empty);
      for (std::size_t i = 0; i < movers.size(); ++i, board = empty) {
        try {
          set_up_from_grid(board, cells.subspan(i * area, area), turn_of(movers[i]));
        } catch (const std::invalid_argument& error) {
          throw std::invalid_argument("grids[" + std::to_string(first + i) + "]: " + error.what());
        }
        chance[i] = appraiser.win_probability(board, settings, {policy + i * area, area});
      }
    });
  });
}

}  // namespace

void bind_arrays(py::module_& module) {
  using py::arg;
  module.def("from_grid", &from_grid, arg("empty"), arg("grid"), arg("turn"));
  module.def("input_planes", &input_planes, arg("board"));
  py::class_<Appraiser>(module, "Appraiser", py::module_local())
      .def(py::init<>())
      .def("policy", &policy_of, arg("board"), arg("settings"))
      .def("grids", &appraise_grids, arg("empty"), arg("settings"), arg("grids"), arg("turns"),
           arg("first"), arg("chances").noconvert(), arg("policies").noconvert());
}

}  // namespace pyengine::bindings
