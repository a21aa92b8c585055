#include "board/board.hpp"

#include <string>

#include "bindings/bindings.hpp"
#include "board/grid.hpp"
#include "board/reasons.hpp"
#include "board/stable_key.hpp"

namespace pyengine::bindings {
namespace {

// One byte per point, in reading order.
template <typename Byte>
py::bytes per_point(const Board& board, Byte byte) {
  std::string bytes(static_cast<std::size_t>(board.variant().area()), '\0');
  char* out = bytes.data();
  board.variant().for_each_cell([&](Cell cell) { *out++ = static_cast<char>(byte(cell)); });
  return {bytes};
}

int stone_at(const Board& board, Cell cell) {
  static constexpr std::array kNumbers{0, 1, -1, kBlockedInGrid};
  return kNumbers[board.lines().at(cell)];
}

Board make_board(int width, int height, int connect, Rule rule, const std::vector<int>& black,
                 const std::vector<int>& white, bool white_to_move,
                 const std::vector<int>& blocked) {
  const Variant variant(width, height, connect, rule);
  if (black.empty() && white.empty() && blocked.empty() && !white_to_move) return Board(variant);
  return {variant, black, white, white_to_move ? kWhite : kBlack, blocked};
}

py::list list_threats(const Board& board, bool white) {
  py::list rows;
  for (const LineThreat& threat : threats_of(board, white ? kWhite : kBlack)) {
    rows.append(py::make_tuple(threat.name(), indices(board.variant(), threat.stones),
                               indices(board.variant(), threat.defences)));
  }
  return rows;
}

}  // namespace

void bind_board(py::module_& module) {
  using py::arg;
  py::class_<Board>(module, "Board", py::module_local())
      .def(py::init(&make_board), arg("width"), arg("height"), arg("connect"), arg("rule"),
           arg("black"), arg("white"), arg("white_to_move"), arg("blocked"))
      .def("copy", [](const Board& board) { return board; })
      // The Refusal if there is one, or else the new State: one call serves both push() and
      // outcome().
      .def(
          "push",
          [](Board& board, int x, int y) {
            const Refusal refusal = board.push(x, y);
            return refusal == Refusal::kNone ? py::cast(board.state()) : py::cast(refusal);
          },
          arg("x"), arg("y"))
      .def("pop", [](Board& board) { board.pop(); })
      .def("refusal", &Board::refusal, arg("x"), arg("y"))
      .def("why_illegal", &why_illegal, arg("x"), arg("y"))
      .def("threats", &list_threats, arg("white"))
      .def("key", &stable_key, arg("symmetric"))
      .def("state", &Board::state)
      .def(
          "stone",
          [](const Board& board, int index) {
            if (index < 0 || index >= board.variant().area()) throw py::index_error();
            return stone_at(board, board.variant().cell_at(index));
          },
          arg("index"))
      .def("stones",
           [](const Board& board) {
             return per_point(board, [&](Cell cell) { return stone_at(board, cell); });
           })
      .def("legal", [](const Board& board) { return py::bytes(board.legal_mask()); })
      .def("winning_line",
           [](const Board& board) { return indices(board.variant(), board.winning_line()); });
}

}  // namespace pyengine::bindings
