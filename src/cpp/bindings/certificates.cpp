#include <tuple>

#include "bindings/bindings.hpp"
#include "proof/guide.hpp"
#include "proof/library.hpp"

namespace pyengine::bindings {
namespace {

// The reply, the symmetry and the step; or, on the plane, the fence's two numbers and the step.
using CaseTuple = std::tuple<int, int, Link>;
// The claim, the step, its symmetry, the move or -1, and the plies.
using PlaceTuple = std::tuple<int, Link, int, int, int>;

// A Guide, and the bytes that it reads.
class OpenGuide {
 public:
  OpenGuide(const py::buffer& data, bool check_sum)
      : data_(data.request()),
        guide_({{static_cast<const char*>(data_.ptr), static_cast<std::size_t>(data_.size)},
                check_sum}) {}

  [[nodiscard]] const Certificate& certificate() const { return guide_.certificate(); }

  PlaceTuple start(int claim) { return pack(guide_.start(claim)); }
  PlaceTuple after(const PlaceTuple& place, const Board& board, int reply) {
    return pack(guide_.after(unpack(place), board, board.variant().cell_at(reply)));
  }
  std::vector<std::pair<int, int>> defences(const PlaceTuple& place, const Board& board) {
    auto found = guide_.defences(unpack(place), board);
    for (auto& [reply, plies] : found) reply = board.variant().index(reply);
    return found;
  }
  std::vector<int> line(const PlaceTuple& place, const Board& board) {
    return indices(board.variant(), guide_.line(unpack(place), board));
  }
  [[nodiscard]] py::bytes extract(const PlaceTuple& place, const Board& board) const {
    return {guide_.extract(unpack(place), board)};
  }
  std::optional<std::pair<int, std::vector<int>>> look_up(const Board& board, int effort) {
    const std::optional<Guide::Advice> advice = guide_.look_up(board, effort);
    if (!advice) return {};
    return std::pair(advice->plies, indices(board.variant(), advice->line));
  }

 private:
  [[nodiscard]] const Variant& variant_of(int claim) const {
    return certificate().claims().at(claim).board.variant();
  }
  [[nodiscard]] PlaceTuple pack(const Place& place) const {
    const int move = place.move == kNoCell ? -1 : variant_of(place.claim).index(place.move);
    return {place.claim, place.step, place.symmetry, move, place.plies};
  }
  [[nodiscard]] Place unpack(const PlaceTuple& place) const {
    const auto [claim, step, symmetry, move, plies] = place;
    return {claim, step, symmetry, move < 0 ? kNoCell : variant_of(claim).cell_at(move), plies};
  }

  py::buffer_info data_;
  Guide guide_;
};

// That the side to move wins. With plane cases, the board is the winner's square.
Claim make_claim(const Board& board, int origin, int plies, Link step,
                 const std::vector<CaseTuple>& cases, const std::vector<CaseTuple>& plane_cases) {
  const Variant& variant = board.variant();
  Claim claim{board, board.turn(), variant.cell_at(origin), plies, step};
  for (const auto& [reply, symmetry, next] : cases) {
    claim.cases.push_back({variant.cell_at(reply), symmetry, next});
  }
  for (const auto& [home, away, next] : plane_cases) {
    claim.plane.square = variant.width() / 2;
    claim.plane.cases.push_back({{home, away}, next});
  }
  return claim;
}

// The step of each case, by its reply's offset as that step sees it.
std::vector<std::pair<std::pair<int, int>, Link>> steps_by_reply(const Claim& claim) {
  std::vector<std::pair<std::pair<int, int>, Link>> steps;
  for (const Case& each : claim.cases) {
    const Offset reply = Offset::between(claim.origin, each.reply, claim.board.variant())
                             .turned(inverse_symmetry(each.symmetry));
    steps.push_back({{reply.x, reply.y}, each.step});
  }
  std::pair<int, int> reply;
  for (const PlaneCase& each : claim.plane.cases) {
    const auto [x, y] = reply;
    steps.emplace_back(reply = y < x ? std::pair(x, y + 1) : std::pair(x + 1, 0), each.step);
  }
  return steps;
}

py::tuple position_of(const Claim& claim) {
  const Variant& variant = claim.board.variant();
  const Lines& lines = claim.board.lines();
  return py::make_tuple(variant.width(), variant.height(), variant.connect(), variant.rule(),
                        claim.board.turn() == kWhite, lines.stones(kBlack), lines.stones(kWhite),
                        blocked_points(claim.board));
}

}  // namespace

void bind_certificates(py::module_& module) {
  using py::arg;
  module.attr("LARGEST_CERTIFICATE") = kLargestCertificate;
  py::class_<Claim>(module, "Claim", py::module_local())
      .def(py::init(&make_claim), arg("board"), arg("origin"), arg("plies"), arg("step"),
           arg("cases"), arg("plane_cases"))
      .def_readonly("plies", &Claim::plies)
      .def_readonly("step", &Claim::step)
      .def("position", &position_of)
      .def("is_unbounded", [](const Claim& claim) { return claim.plane.square != 0; })
      .def("steps_by_reply", &steps_by_reply);

  py::class_<OpenGuide>(module, "Guide", py::module_local())
      .def(py::init<const py::buffer&, bool>(), arg("data"), arg("check_sum"))
      .def("claims", [](const OpenGuide& guide) { return guide.certificate().claims(); })
      .def("start", &OpenGuide::start, arg("claim"))
      .def("after", &OpenGuide::after, arg("place"), arg("board"), arg("reply"))
      .def("defences", &OpenGuide::defences, arg("place"), arg("board"))
      .def("line", &OpenGuide::line, arg("place"), arg("board"))
      .def("extract", &OpenGuide::extract, arg("place"), arg("board"))
      .def("look_up", &OpenGuide::look_up, arg("board"), arg("effort"));

  py::class_<Library>(module, "Library", py::module_local())
      .def(py::init<>())
      .def(
          "take",
          [](Library& library, const OpenGuide& from, const Claim& claim) {
            return library.take(from.certificate(), claim);
          },
          arg("guide"), arg("claim"))
      .def("first_step", [](Library& library) { return library.with_move(kNoStep, {}, 0); })
      .def(
          "write",
          [](const Library& library, const std::vector<Claim>& claims) {
            return py::bytes(library.write(claims));
          },
          arg("claims"));
}

}  // namespace pyengine::bindings
