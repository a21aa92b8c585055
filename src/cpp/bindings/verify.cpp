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

  // As the checker has read them: the game, the winner, the side to move, the points, the plies.
  [[nodiscard]] py::list claims() const {
    py::list found;
    for (const verify::Claim& claim : certificate_.claims) {
      const py::bytes points(reinterpret_cast<const char*>(claim.board.data()), claim.board.size());
      constexpr std::array kRules{"freestyle", "standard", "renju"};
      found.append(py::make_tuple(
          claim.width, claim.height, claim.connect, kRules[static_cast<int>(claim.rule)],
          claim.winner == verify::kWhite, claim.turn == verify::kWhite, points, claim.plies));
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
