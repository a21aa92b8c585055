// Weights files: the pattern tables and the network.
//
// A file is a 20-byte little-endian header and a payload of integer arrays. The header holds the
// magic bytes `PYENGINE`, the format's version (16 bits), the kind (16 bits), and the payload's
// length and CRC-32 (32 bits each). Format 2 added the network's windows, and left the tables as
// they were.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "eval/network_weights.hpp"
#include "eval/pattern_eval.hpp"

namespace pyengine {

// NOLINTNEXTLINE(performance-enum-size): its size is part of the file format
enum class WeightsKind : std::uint16_t { kPatterns = 1, kNetwork = 2 };

// No file is longer, so a reader need take only this many bytes and one more.
constexpr std::size_t kLargestWeightsFile = (std::size_t{4} << 20) + 20;

// The names of the shipped files: the pattern tables, and each Rule's network.
constexpr const char* kPatternsFile = "patterns.weights";
constexpr std::array<const char*, kRules> kNetworkFiles{
    "network.weights", "standard.weights", "renju.weights", "caro.weights", "caro.weights"};

struct WeightsFile {
  WeightsKind kind;
  std::string payload;
};

using Weights = std::variant<std::shared_ptr<PatternWeights>, std::shared_ptr<NetworkWeights>>;

// A whole file's bytes.
[[nodiscard]] std::string wrap_weights(const WeightsFile& file);

// The rest throw std::invalid_argument, with the cause, for anything but a sound weights file.

// Checks the header. The payload comes in today's format, whatever the file's.
[[nodiscard]] WeightsFile unwrap_weights(std::string_view bytes);
[[nodiscard]] Weights parse_weights(std::string_view bytes);
[[nodiscard]] Weights load_weights(const std::string& path);

}  // namespace pyengine
