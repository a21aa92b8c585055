// Reads the arrays of a weights file's payload, one after the other.
#pragma once

#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace pyengine {

class Payload {
 public:
  explicit Payload(std::string_view bytes) : rest_(bytes) {}

  // With a `size`, only the array's first bytes.
  template <typename Array>
  void read(Array& array, std::size_t size = sizeof(Array)) {
    static_assert(std::has_unique_object_representations_v<Array>, "padding would be read too");
    if (rest_.size() < size) throw std::invalid_argument("too few weights");
    rest_.copy(reinterpret_cast<char*>(&array), size);
    rest_.remove_prefix(size);
  }

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  void finish() const {
    if (!rest_.empty()) throw std::invalid_argument("too many weights");
  }

 private:
  std::string_view rest_;
};

}  // namespace pyengine
