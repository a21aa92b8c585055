#include <string_view>
#include <utility>

#include "bindings/bindings.hpp"
#include "eval/weights_file.hpp"

namespace pyengine::bindings {

void bind_weights(py::module_& module) {
  using py::arg;
  const py::class_<PatternWeights, std::shared_ptr<PatternWeights>> patterns(
      module, "PatternWeights", py::module_local());
  const py::class_<NetworkWeights, std::shared_ptr<NetworkWeights>> network(
      module, "NetworkWeights", py::module_local());
  module.attr("LARGEST_WEIGHTS_FILE") = kLargestWeightsFile;
  module.attr("PATTERNS_FILE") = kPatternsFile;
  const py::dict network_files;
  for (const auto& [rule, name] : kRuleNames) {
    network_files[name] = kNetworkFiles.at(static_cast<std::size_t>(rule));
  }
  module.attr("NETWORK_FILES") = network_files;
  module.def("parse_weights", &parse_weights, arg("data"));
  module.def(
      "unwrap_weights",
      [](std::string_view bytes) {
        const auto [kind, payload] = unwrap_weights(bytes);
        return std::pair(kind, py::bytes(payload));
      },
      arg("data"));
  module.def(
      "wrap_weights",
      [](WeightsKind kind, const std::string& payload) {
        return py::bytes(wrap_weights({.kind = kind, .payload = payload}));
      },
      arg("kind"), arg("payload"));
}

}  // namespace pyengine::bindings
