#include <tuple>

#include "bindings/bindings.hpp"
#include "proof/guide.hpp"
#include "proof/library.hpp"

namespace pyengine::bindings {
namespace {

// The reply, the symmetry and the step.
using CaseTuple = std::tuple<int, int, Link>;

// A Guide, and the bytes that it reads.
struct OpenGuide {
  OpenGuide(const py::buffer& bytes, bool check_sum)
      : data(bytes.request()),
        guide({{static_cast<const char*>(data.ptr), static_cast<std::size_t>(data.size)},
               check_sum}) {}
  OpenGuide(const Board& board, const py::buffer& steps, int first)
      : data(steps.request()),
        guide(board,
              {static_cast<const std::int32_t*>(data.ptr),
               static_cast<const std::int32_t*>(data.ptr) + data.size * data.itemsize / 4},
              first) {}

  py::buffer_info data;
  Guide guide;
};

// A Place, with all that goes with it.
class Bookmark {
 public:
  Bookmark(std::shared_ptr<OpenGuide> open, Place place, Board board)
      : open_(std::move(open)), place_(std::move(place)), board_(std::move(board)) {}

  [[nodiscard]] int move() const {
    return place_.move == kNoCell ? -1 : board_.variant().index(place_.move);
  }
  [[nodiscard]] int plies() const { return place_.plies; }
  [[nodiscard]] Bookmark after(const Board& board, int reply) const {
    return {open_, open_->guide.after(place_, board, board.variant().cell_at(reply)), board};
  }
  [[nodiscard]] std::vector<int> defences() const {
    return indices(board_.variant(), open_->guide.defences(place_, board_));
  }
  [[nodiscard]] std::vector<int> line() const {
    return indices(board_.variant(), open_->guide.line(place_, board_));
  }
  [[nodiscard]] py::bytes certificate() const {
    std::string bytes;
    without_gil([&] { bytes = open_->guide.extract(place_, board_); });
    return {bytes};
  }
  // The steps of a ProofWriter, and the one at hand; nothing if it reads a certificate.
  [[nodiscard]] std::optional<std::pair<std::vector<std::int32_t>, Link>> written() const {
    if (open_->guide.certificate()) return {};
    if (place_.step == kNoLink || place_.plies == 1) return {{{move(), plies(), 0}, 0}};
    return {{open_->guide.written(), place_.step}};
  }

 private:
  std::shared_ptr<OpenGuide> open_;
  Place place_;
  Board board_;
};

std::optional<Bookmark> start_at(const std::shared_ptr<OpenGuide>& open, const Board& board) {
  const std::optional<Place> place = open->guide.start(board);
  if (!place) return {};
  return Bookmark(open, *place, board);
}

std::optional<std::pair<Bookmark, std::vector<int>>> look_up(const std::shared_ptr<OpenGuide>& open,
                                                             const Board& board, double seconds) {
  const std::optional<Guide::Advice> advice = open->guide.look_up(board, effort_for(seconds));
  if (!advice) return {};
  return {{Bookmark(open, advice->place, board), indices(board.variant(), advice->line)}};
}

// That the side to move wins. With plane cases, the board is the winner's square.
Claim make_claim(const Board& board, int origin, int plies, Link step,
                 const std::vector<CaseTuple>& cases, const std::vector<Link>& plane_cases,
                 std::pair<int, int> islands) {
  const Variant& variant = board.variant();
  Claim claim{board, board.turn(), variant.cell_at(origin), plies, step};
  for (const auto& [reply, symmetry, next] : cases) {
    claim.cases.push_back({variant.cell_at(reply), symmetry, next});
  }
  if (!plane_cases.empty()) {
    claim.plane = {.square = variant.width() / 2,
                   .cases = plane_cases,
                   .islands = {islands.first, islands.second}};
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
  for (const Link step : claim.plane.cases) {
    const auto [x, y] = reply;
    steps.emplace_back(reply = y < x ? std::pair(x, y + 1) : std::pair(x + 1, 0), step);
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
           arg("cases") = std::vector<CaseTuple>{}, arg("plane_cases") = std::vector<Link>{},
           arg("islands") = std::pair(0, 0))
      .def_readonly("plies", &Claim::plies)
      .def_readonly("step", &Claim::step)
      .def("position", &position_of)
      .def("is_unbounded", [](const Claim& claim) { return claim.plane.square != 0; })
      .def("steps_by_reply", &steps_by_reply);

  py::class_<Bookmark>(module, "Place", py::module_local())
      .def_property_readonly("move", &Bookmark::move)
      .def_property_readonly("plies", &Bookmark::plies)
      .def("after", &Bookmark::after, arg("board"), arg("reply"))
      .def("defences", &Bookmark::defences)
      .def("line", &Bookmark::line)
      .def("certificate", &Bookmark::certificate)
      .def("written", &Bookmark::written);

  py::class_<OpenGuide, std::shared_ptr<OpenGuide>>(module, "Guide", py::module_local())
      .def(py::init<const py::buffer&, bool>(), arg("data"), arg("check_sum"))
      .def(py::init<const Board&, const py::buffer&, int>(), arg("board"), arg("steps"),
           arg("first"))
      .def("claims", [](const OpenGuide& open) { return open.guide.claims(); })
      .def("start", &start_at, arg("board"))
      .def("look_up", &look_up, arg("board"), arg("seconds"));

  py::class_<Library>(module, "Library", py::module_local())
      .def(py::init<>())
      .def(
          "take",
          [](Library& library, const OpenGuide& from, const Claim& claim) {
            return library.take(from.guide.certificate().value(), claim);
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
