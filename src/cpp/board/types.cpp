#include "board/types.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace pyengine {
namespace {

void require_range(const char* name, int value, int low, int high) {
  if (value >= low && value <= high) return;
  throw std::invalid_argument(std::string(name) + " must be from " + std::to_string(low) + " to " +
                              std::to_string(high) + ", not " + std::to_string(value));
}

}  // namespace

Variant::Variant(int width, int height, int connect, Rule rule)
    : width_(width), height_(height), connect_(connect), rule_(rule) {
  require_range("the board's width", width, kMinSide, kMaxSide);
  require_range("the board's height", height, kMinSide, kMaxSide);
  require_range("connect", connect, kMinConnect, kMaxConnect);
  require_range("on this board, connect", connect, kMinConnect, std::max(width, height));
  if (rule != Rule::kFreestyle && connect != 5) {
    throw std::invalid_argument("rules other than freestyle need connect=5, not " +
                                std::to_string(connect));
  }
  // Telling five from six, like making six, takes one more cell on each side.
  stride_ = width + (rule == Rule::kFreestyle && connect <= 5 ? 4 : kMaxReach);
  inverse_ = (1 << kInverseBits) / stride_ + 1;
}

}  // namespace pyengine
