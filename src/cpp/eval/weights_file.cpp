#include "eval/weights_file.hpp"

#include <array>
#include <fstream>
#include <stdexcept>

#include "base/crc32.hpp"

namespace pyengine {
namespace {

constexpr std::uint16_t kWeightsVersion = 3;

struct WeightsHeader {
  std::array<char, 8> magic{'P', 'Y', 'E', 'N', 'G', 'I', 'N', 'E'};
  std::uint16_t version = kWeightsVersion;
  WeightsKind kind = WeightsKind::kPatterns;
  std::uint32_t length = 0;
  std::uint32_t checksum = 0;
};
static_assert(sizeof(WeightsHeader) == 20);

[[noreturn]] void refuse_weights(const std::string& cause) { throw std::invalid_argument(cause); }

template <typename Read>
auto fitted(Read&& read) {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    refuse_weights(std::string("the weights do not fit this engine: ") + error.what());
  }
}

}  // namespace

std::string wrap_weights(const WeightsFile& file) {
  const WeightsHeader header{.kind = file.kind,
                             .length = static_cast<std::uint32_t>(file.payload.size()),
                             .checksum = crc32(file.payload)};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(file.payload);
}

WeightsFile unwrap_weights(std::string_view bytes) {
  using std::to_string;
  WeightsHeader header;
  const std::string_view magic(header.magic.data(), header.magic.size());
  if (bytes.empty() || !magic.starts_with(bytes.substr(0, magic.size()))) {
    refuse_weights("not a pyengine weights file");
  }
  if (bytes.size() < sizeof header) {
    refuse_weights("the weights file is truncated, within its header");
  }
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&header), sizeof header));
  if (header.version == 0 || header.version > kWeightsVersion) {
    refuse_weights("weights format " + to_string(header.version) +
                   " is unknown; this one reads up to " + to_string(kWeightsVersion));
  }
  if (header.kind != WeightsKind::kPatterns && header.kind != WeightsKind::kNetwork) {
    refuse_weights("unknown kind of weights (" + to_string(static_cast<int>(header.kind)) + ")");
  }
  if (bytes.size() != header.length) {
    const std::string problem = bytes.size() < header.length ? "is truncated" : "has extra bytes";
    refuse_weights("the weights file " + problem + ": its header promises " +
                   to_string(header.length) + " bytes");
  }
  if (crc32(bytes) != header.checksum) {
    refuse_weights("the weights file is damaged: its checksum does not match");
  }
  if (header.kind == WeightsKind::kPatterns || header.version == kWeightsVersion) {
    return {.kind = header.kind, .payload = std::string(bytes)};
  }
  return {.kind = header.kind,
          .payload = fitted([&] { return upgrade_network(bytes, header.version); })};
}

Weights parse_weights(std::string_view bytes) {
  const WeightsFile file = unwrap_weights(bytes);
  return fitted([&]() -> Weights {
    if (file.kind == WeightsKind::kPatterns) return std::make_shared<PatternWeights>(file.payload);
    return std::make_shared<NetworkWeights>(file.payload);
  });
}

Weights load_weights(const std::string& path) {
  std::string bytes(kLargestWeightsFile + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (!file.is_open() || file.bad()) refuse_weights(path + ": cannot read the file");
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  try {
    return parse_weights(bytes);
  } catch (const std::invalid_argument& error) {
    refuse_weights(path + ": " + error.what());
  }
}

}  // namespace pyengine
