#include "eval/network_lines.hpp"

namespace pyengine {

const NetworkLines& NetworkLines::shared() {
  // Never freed: a search thread may still be reading it while the process exits.
  static const auto* const lines = new NetworkLines();
  return *lines;
}

NetworkLines::NetworkLines()
    : scaled_row_of_key(std::size_t{4} << (4 * kNetworkReach)), swapped(1), cells(1) {
  std::vector<unsigned> keys{0};
  const std::vector<unsigned> before = side_keys(kNetworkReach, -1);
  const std::vector<unsigned> after = side_keys(kNetworkReach, 1);
  for (std::size_t i = 0; i < before.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const auto row = static_cast<std::uint16_t>(kScale * keys.size());
      scaled_row_of_key[before[i] | after[j]] = row;
      scaled_row_of_key[before[j] | after[i]] = row;
      keys.push_back(before[i] | after[j]);
    }
  }
  for (std::size_t row = 1; row < keys.size(); ++row) {
    const unsigned key = keys[row];
    const unsigned exchanged = ((key & 0x15555U) << 1) | ((key >> 1) & 0x15555U);
    swapped.push_back(static_cast<std::uint16_t>(scaled_row_of_key[exchanged] / kScale));
    auto& line = cells.emplace_back();
    for (int i = 0; i < 2 * kNetworkReach; ++i) {
      line[i] = (key >> (2 * (i < kNetworkReach ? i : i + 1))) & 3;
    }
  }
}

}  // namespace pyengine
