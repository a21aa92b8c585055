#include <tuple>

#include "bindings/bindings.hpp"
#include "proof/guide.hpp"
#include "proof/library.hpp"

namespace pyengine::bindings {
namespace {

using CaseTuple = std::tuple<int, int, Link>;
// The board, whether White wins, the origin, the plies, the step and the cases.
using ClaimTuple = std::tuple<Board, bool, int, int, Link, std::vector<CaseTuple>>;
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

  [[nodiscard]] py::list claims() const {
    py::list found;
    for (const Claim& claim : certificate().claims()) {
      const Variant& variant = claim.board.variant();
      std::vector<CaseTuple> cases;
      cases.reserve(claim.cases.size());
      for (const Case& each : claim.cases) {
        cases.emplace_back(variant.index(each.reply), each.symmetry, each.step);
      }
      found.append(
          py::make_tuple(py::make_tuple(variant.width(), variant.height(), variant.connect(),
                                        variant.rule(), claim.board.turn() == kWhite),
                         ClaimTuple{claim.board, claim.winner == kWhite,
                                    variant.index(claim.origin), claim.plies, claim.step, cases}));
    }
    return found;
  }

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

py::bytes write_claims(const Library& library, const std::vector<ClaimTuple>& given) {
  std::vector<Claim> claims;
  for (const auto& [board, white_wins, origin, plies, step, cases] : given) {
    const Variant& variant = board.variant();
    claims.push_back({board, white_wins ? kWhite : kBlack, variant.cell_at(origin), plies, step});
    for (const auto& [reply, symmetry, next] : cases) {
      claims.back().cases.push_back({variant.cell_at(reply), symmetry, next});
    }
  }
  return {library.write(claims)};
}

}  // namespace

void bind_certificates(py::module_& module) {
  using py::arg;
  module.attr("LARGEST_CERTIFICATE") = kLargestCertificate;
  py::class_<OpenGuide>(module, "Guide", py::module_local())
      .def(py::init<const py::buffer&, bool>(), arg("data"), arg("check_sum"))
      .def("claims", &OpenGuide::claims)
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
          [](Library& library, const OpenGuide& from, const std::vector<Link>& steps) {
            return library.take(from.certificate(), steps);
          },
          arg("guide"), arg("steps"))
      .def("first_step", [](Library& library) { return library.with_move(kNoStep, {}, 0); })
      .def("write", &write_claims, arg("claims"));
}

}  // namespace pyengine::bindings
