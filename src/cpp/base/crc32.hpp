#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace pyengine {

// The checksum of zlib and PNG. It takes eight bytes a step, since every start checks the weights.
[[nodiscard]] inline std::uint32_t crc32(std::string_view bytes) {
  // kAfter[n][byte] is the remainder of that byte followed by n zero bytes.
  static constexpr auto kAfter = [] {
    std::array<std::array<std::uint32_t, 256>, 8> after{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t rest = byte;
      for (auto& table : after) {
        for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1) ^ ((rest & 1) * 0xEDB88320);
        table[byte] = rest;
      }
    }
    return after;
  }();

  std::uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    word ^= crc;
    crc = 0;
    for (int i = 0; i < 8; ++i) crc ^= kAfter[7 - i][(word >> 8 * i) & 255];
  }
  for (const char byte : bytes) {
    crc = (crc >> 8) ^ kAfter[0][(crc ^ static_cast<std::uint8_t>(byte)) & 255];
  }
  return ~crc;
}

}  // namespace pyengine
