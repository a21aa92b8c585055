#include "bindings/bindings.hpp"
#include "verify/checker.hpp"

namespace pyengine::bindings {
namespace {

// A certificate under check. Any number of threads may check its parts at once.
class Verification {
 public:
  explicit Verification(std::string_view bytes) {
    without_gil([&] {
      certificate_ = verify::Reader(bytes).read();
      parts_ = verify::parts_of(certificate_);
    });
  }

  // As the checker has read them: the position, as Claim.position() gives it; whether White wins;
  // the plies; and whether it holds on every larger board too.
  [[nodiscard]] py::list claims() const {
    py::list found;
    for (const verify::Claim& claim : certificate_.claims) {
      std::array<std::vector<int>, verify::kOffBoard + 1> points;
      for (int at = 0; at < std::ssize(claim.board); ++at) points[claim.board[at]].push_back(at);
      const py::tuple position = py::make_tuple(
          claim.width, claim.height, claim.connect,
          verify::kRuleNames[static_cast<int>(claim.rule)], claim.turn == verify::kWhite,
          points[verify::kBlack], points[verify::kWhite], points[verify::kOffBoard]);
      found.append(
          py::make_tuple(position, claim.winner == verify::kWhite, claim.plies, claim.square != 0));
    }
    return found;
  }
  [[nodiscard]] std::vector<int> parts() const {
    std::vector<int> claims;
    claims.reserve(parts_.size());
    for (const verify::Part part : parts_) claims.push_back(part.claim);
    return claims;
  }

  [[nodiscard]] std::pair<int, std::uint64_t> check(std::size_t part) const {
    verify::Finding finding;
    without_gil([&] { finding = verify::check(certificate_, parts_.at(part), stop_); });
    return {finding.plies, finding.positions};
  }
  void stop() { stop_ = true; }

 private:
  verify::Certificate certificate_;
  std::vector<verify::Part> parts_;
  std::atomic<bool> stop_{false};
};

// pybind11 fixes the signature.
void translate_refusal(std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const verify::Refusal& refusal) {
    py::set_error(py::module_::import("pyengine.errors").attr("ProofError"), refusal.what());
  }
}

}  // namespace

void bind_verify(py::module_& module) {
  py::register_local_exception_translator(translate_refusal);
  py::class_<Verification>(module, "Verification", py::module_local())
      .def(py::init<std::string_view>(), py::arg("data"))
      .def("claims", &Verification::claims)
      .def("parts", &Verification::parts)
      .def("check", &Verification::check, py::arg("part"))
      .def("stop", &Verification::stop);
}

}  // namespace pyengine::bindings
