#include "base/crc32.hpp"
#include "check.hpp"
#include "eval/weights_file.hpp"

namespace pyengine::tests {
namespace {

TEST(the_checksum_is_the_standard_one) { CHECK(crc32("123456789") == 0xCBF43926); }

TEST(a_change_to_any_byte_of_a_file_is_noticed) {
  const std::string file = wrap_weights({.kind = WeightsKind::kNetwork, .payload = "some weights"});
  CHECK(unwrap_weights(file).payload == "some weights");
  for (std::size_t i = 0; i < file.size(); ++i) {
    std::string damaged = file;
    damaged[i] ^= 16;
    const auto unwrap = [&] { static_cast<void>(unwrap_weights(damaged)); };
    CHECK(!complaint<std::invalid_argument>(unwrap).empty());
  }
}

TEST(a_missing_file_is_named) {
  const auto load = [] { static_cast<void>(load_settings("nowhere")); };
  CHECK(complaint<std::invalid_argument>(load).starts_with("nowhere/patterns.weights: "));
}

}  // namespace
}  // namespace pyengine::tests
