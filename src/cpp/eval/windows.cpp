#include "eval/windows.hpp"

namespace pyengine {

void WindowLayer::prepare(const Variant& variant) {
  if (variant == variant_) return;
  variant_ = variant;
  grid_ = BlockGrid(variant.width(), variant.height());
  variant.for_each_cell([&](Cell cell) {
    blocks_[cell] = static_cast<std::uint8_t>(grid_.block_at(variant.x(cell), variant.y(cell)));
  });
}

void WindowLayer::begin_root(BlockTable& table) {
  table = {};
  grid_.whole().for_each_block([&](int block) {
    stack_->sums[table.end] = {};
    stack_->has_share[table.end] = false;
    table.versions[block] = static_cast<std::uint16_t>(table.end++);
  });
}

void WindowLayer::finish_root(BlockTable& table) const {
  grid_.whole().for_each_block([&](int block) {
    const CellSum& sum = stack_->sums[table.versions[block]];
    simd::U16 any{};
    for (int part = 0; part < Row::kVectors; ++part) any |= sum.words[part] | sum.white[part];
    if (simd::or_lanes(simd::as<simd::U64>(any)) != 0) table.box.add(BlockGrid::only(block));
  });
}

PYENGINE_INLINE WindowLayer::Share WindowLayer::share_of(const CellSum& sum,
                                                         const WindowWeights& weights) {
  using simd::I16;
  using simd::I32;
  const auto to_byte = [](simd::U16 words) {
    return simd::min(simd::as<I16>(words >> kInputShift), I16{} + INT8_MAX);
  };
  alignas(64) std::array<std::int32_t, WindowWeights::kQuads> quads;
  for (int part = 0; part < Row::kVectors; ++part) {
    simd::store(&quads[part * simd::kLanes32],
                to_byte(sum.black(part)) | (to_byte(sum.white[part]) << 8));
  }
  simd::keep_in_memory(quads);

  constexpr int kVectors = 2 * kShareVectors;
  simd::U32 totals[kVectors]{};
#pragma GCC unroll 2
  for (int first = 0; first < WindowWeights::kQuads; first += WindowWeights::kQuadsTogether) {
    simd::ByteDot dots[kVectors]{};
#pragma GCC unroll 8
    for (int quad = first; quad < first + WindowWeights::kQuadsTogether; ++quad) {
      const auto inputs = simd::as<simd::I8>(I32{} + quads[quad]);
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        dots[i].add(inputs, simd::load<simd::I8>(&weights.matrix[quad][i * simd::kLanes32]));
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < kVectors; ++i) totals[i] = dots[i].added_to(totals[i]);
  }
  Share share;
  for (int i = 0; i < kShareVectors; ++i) {
    share[i] = simd::pack_saturating(simd::as<I32>(totals[2 * i]) >> kOutputShift,
                                     simd::as<I32>(totals[2 * i + 1]) >> kOutputShift);
  }
  return share;
}

WindowPools WindowLayer::pool(const BlockTable& table, const WindowWeights& weights) {
  Stack& stack = *stack_;
  const BlockGrid::Box box = grid_.widened(table.box);
  std::array<std::uint16_t, BlockGrid::kBlocks + 1> missing;
  int count = 0;
  box.for_each_block([&](int block) {
    missing[count] = table.versions[block];
    count += stack.has_share[table.versions[block]] ? 0 : 1;
  });
  for (int i = 0; i < count; ++i) {
    stack.shares[missing[i]] = share_of(stack.sums[missing[i]], weights);
    stack.has_share[missing[i]] = true;
  }

  // A share is within 2^13, so four add up within 16 bits.
  const auto thresholds = simd::as<Share>(weights.thresholds);
  Share sum{};
  Share maximum{};
  for (int row = box.top; row < box.bottom; ++row) {
    const std::uint16_t* const upper = &table.versions[row * BlockGrid::kStride];
    const auto pair_at = [&](int column, int part) {
      return stack.shares[upper[column]][part] +
             stack.shares[upper[column + BlockGrid::kStride]][part];
    };
    Share left;
    for (int part = 0; part < kShareVectors; ++part) left[part] = pair_at(box.left, part);
    for (int column = box.left + 1; column <= box.right; ++column) {
#pragma GCC unroll 4
      for (int part = 0; part < kShareVectors; ++part) {
        const simd::I16 right = pair_at(column, part);
        const simd::I16 window = simd::max(left[part] + right, thresholds[part]) - thresholds[part];
        sum[part] = simd::add_positive(sum[part], window);
        maximum[part] = simd::max(maximum[part], window);
        left[part] = right;
      }
    }
  }
  WindowPools pools;
  simd::store(&pools.sum, sum);
  simd::store(&pools.maximum, maximum);
  return pools;
}

}  // namespace pyengine
