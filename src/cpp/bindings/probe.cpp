// A window on the search's own board and evaluation, for tests and benchmarks.
#include "bindings/bindings.hpp"
#include "board/tactics.hpp"
#include "search/evaluator.hpp"
#include "search/fours.hpp"

namespace pyengine::bindings {
namespace {

class Probe {
 public:
  Probe(const Board& board, std::shared_ptr<Settings> settings) : settings_(std::move(settings)) {
    position_.reset(board, settings_->crop());
    evaluator_.reset(position_, *settings_);
  }

  void make(int index) {
    if (position_.ply() == kMaxPly) throw py::index_error("too many moves");
    position_.make(empty_cell(index));
    position_.scan();
  }
  void unmake() {
    if (position_.ply() == 0) throw py::index_error("no move to take back");
    position_.unmake();
  }
  [[nodiscard]] Key key() const { return position_.key(); }

  [[nodiscard]] std::vector<int> threats(bool white, Threat threat) const {
    MoveList cells;
    const Color color = white ? kWhite : kBlack;
    if (position_.threats().any(color, threat)) {
      position_.threats().for_each(color, threat, [&](Cell cell) { cells.add(cell); });
    }
    return indices(position_.variant(), cells);
  }
  std::vector<int> region() {
    MoveList cells;
    position_.add_moves(cells);
    if (cells.empty()) position_.add_moves(cells, Scope::kOutside);
    return indices(position_.variant(), cells);
  }
  [[nodiscard]] std::pair<int, int> judged() const { return to_python(judge(position_)); }
  std::pair<int, int> fours() { return to_python(FoursSearch(position_).find()); }
  std::pair<int, std::vector<int>> moves() {
    MoveList cells;
    const int plies = candidates(position_, cells);
    return {plies, indices(position_.variant(), cells)};
  }

  int value() { return evaluator_.value(position_); }
  std::vector<int> move_scores(const std::vector<int>& moves) {
    MoveList cells;
    for (const int index : moves) cells.add_once(empty_cell(index));
    std::vector<int> scores(MoveList::kCapacity);
    evaluator_.score_moves(position_, cells, scores.data());
    scores.resize(static_cast<std::size_t>(cells.size()));
    return scores;
  }

  // Makes, scans and takes back each move, `rounds` times. The sum keeps the work from being
  // optimised away.
  std::int64_t cycle(const std::vector<int>& moves, int rounds, bool evaluate) {
    MoveList cells;
    for (const int index : moves) cells.add_once(empty_cell(index));
    std::int64_t sum = 0;
    for (int round = 0; round < rounds && position_.ply() < kMaxPly; ++round) {
      for (const Cell cell : cells) {
        position_.make(cell);
        position_.scan();
        sum += evaluate ? value() : value_context(position_);
        position_.unmake();
      }
    }
    return sum;
  }

 private:
  [[nodiscard]] Cell empty_cell(int index) const {
    const Variant& variant = position_.variant();
    if (index < 0 || index >= variant.area() ||
        !position_.empty().contains(variant.cell_at(index))) {
      throw py::index_error("not an empty cell");
    }
    return variant.cell_at(index);
  }
  [[nodiscard]] std::pair<int, int> to_python(Forced forced) const {
    return {forced.plies, forced.move == kNoCell ? -1 : position_.variant().index(forced.move)};
  }

  Position position_;
  Evaluator evaluator_;
  std::shared_ptr<Settings> settings_;
};

}  // namespace

void bind_probe(py::module_& module) {
  using py::arg;
  py::class_<Probe>(module, "Probe", py::module_local())
      .def(py::init<const Board&, std::shared_ptr<Settings>>(), arg("board"),
           arg("settings").none(false))
      .def("make", &Probe::make, arg("index"))
      .def("unmake", &Probe::unmake)
      .def("key", &Probe::key)
      .def("threats", &Probe::threats, arg("white"), arg("threat"))
      .def("region", &Probe::region)
      .def("judge", &Probe::judged)
      .def("fours", &Probe::fours)
      .def("moves", &Probe::moves)
      .def("value", &Probe::value)
      .def("move_scores", &Probe::move_scores, arg("moves"))
      .def("cycle", &Probe::cycle, arg("moves"), arg("rounds"), arg("evaluate"));
}

}  // namespace pyengine::bindings
