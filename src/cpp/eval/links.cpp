#include "eval/links.hpp"

#include <algorithm>

#include "eval/windows.hpp"

namespace pyengine {

void LinkLayer::prepare(const Variant& variant) {
  if (variant == variant_) return;
  variant_ = variant;
  const LineNumbers numbers{variant.width(), variant.height()};
  count_ = numbers.count();
  variant.for_each_cell(
      [&](Cell cell) { lines_[cell] = numbers.through(variant.x(cell), variant.y(cell)); });
}

Links* LinkLayer::begin_root() {
  std::fill_n(stack_->lines.begin(), count_, Links{});
  return stack_->lines.data();
}

PYENGINE_INLINE static LinkPools fold_pairs(const CellSum& sums,
                                            const std::array<simd::U8, Row::kVectors>& maxima) {
  using Words = std::array<std::uint16_t, std::size_t{2} * kLinkChannels>;
  LinkPools pools;
  for (const Color color : {kBlack, kWhite}) {
    Words sum;
    Words maximum;
    for (int part = 0; part < Row::kVectors; ++part) {
      const auto words = simd::as<simd::U16>(maxima[part]);
      simd::store(&sum[part * simd::kBytes / 2],
                  color == kBlack ? sums.black(part) : sums.white[part]);
      simd::store(&maximum[part * simd::kBytes / 2], color == kBlack ? words & 0xFF : words >> 8);
    }
    for (int i = 0; i < kLinkChannels; i += simd::kShortWords) {
      const auto at = [&](const Words& words, int line) {
        return simd::load<simd::Short>(&words[line * kLinkChannels + i]);
      };
      simd::store(&pools[color][0][i],
                  simd::min(at(sum, 0) + at(sum, 1), simd::Short{} + INT16_MAX));
      simd::store(&pools[color][1][i], simd::max(at(maximum, 0), at(maximum, 1)));
    }
  }
  return pools;
}

// Two lines are as wide as a cell, and are summed in the same way.
LinkPools LinkLayer::pool(const Links* lines, const Links& thresholds) const {
  CellSum sums{};
  std::array<simd::U8, Row::kVectors> maxima{};
  for (int part = 0; part < Row::kVectors; ++part) {
    const simd::U8 least = simd::load_pair(&thresholds, &thresholds, part);
    for (int line = 0; line < count_; line += 4) {
      const char* const four = reinterpret_cast<const char*>(lines + line) + part * simd::kBytes;
      const simd::U8 one = simd::excess(simd::load<simd::U8>(four), least);
      const simd::U8 other = simd::excess(simd::load<simd::U8>(four + 2 * kLinkBytes), least);
      sums.words[part] += simd::as<simd::U16>(one) + simd::as<simd::U16>(other);
      sums.white[part] += (simd::as<simd::U16>(one) >> 8) + (simd::as<simd::U16>(other) >> 8);
      maxima[part] = simd::max(maxima[part], simd::max(one, other));
    }
  }
  return fold_pairs(sums, maxima);
}

}  // namespace pyengine
