// The widest vector of this build, and the few operations that plain operators cannot spell.
// Every level gives the same numbers; only this file knows which one is being compiled.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/inline.hpp"

// At most one of these is set: PYENGINE_VECTOR_BITS (x86), PYENGINE_NEON and PYENGINE_WASM.
#if defined(PYENGINE_PORTABLE)
#elif defined(__aarch64__)
#include <arm_neon.h>
#define PYENGINE_NEON 1
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define PYENGINE_WASM 1
#elif defined(__SSE2__)
#pragma GCC diagnostic push
#if !defined(__clang__)  // GCC 12 warns of its own intrinsics' deliberately undefined values
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#if defined(__AVX512BW__) && defined(__AVX512VNNI__)
#define PYENGINE_VECTOR_BITS 512
#elif defined(__AVX2__)
#define PYENGINE_VECTOR_BITS 256
#else
#define PYENGINE_VECTOR_BITS 128
#endif
#endif
#ifndef PYENGINE_VECTOR_BITS
#define PYENGINE_VECTOR_BITS 0
#endif
// Is there one instruction for dot_bytes()? Apple's processors all have it.
#if (PYENGINE_NEON && defined(__ARM_FEATURE_DOTPROD)) || \
    (PYENGINE_WASM && defined(__wasm_relaxed_simd__))
#define PYENGINE_BYTE_DOT 1
#endif

namespace pyengine::simd {

static_assert(std::endian::native == std::endian::little);

constexpr int kBytes = PYENGINE_VECTOR_BITS == 0 ? 16 : PYENGINE_VECTOR_BITS / 8;
constexpr int kLanes32 = kBytes / 4;

using U8 = std::uint8_t __attribute__((vector_size(kBytes)));
using I8 = std::int8_t __attribute__((vector_size(kBytes)));
using U16 = std::uint16_t __attribute__((vector_size(kBytes)));
using I16 = std::int16_t __attribute__((vector_size(kBytes)));
using U32 = std::uint32_t __attribute__((vector_size(kBytes)));
using I32 = std::int32_t __attribute__((vector_size(kBytes)));
using F32 = float __attribute__((vector_size(kBytes)));
using U64 = std::uint64_t __attribute__((vector_size(kBytes)));

// Eight words, at every level.
using Short = std::uint16_t __attribute__((vector_size(16)));
constexpr int kShortWords = 8;
// Signed bytes, but never more than 32 of them.
constexpr int kNarrowBytes = kBytes < 32 ? kBytes : 32;
using Narrow = std::int8_t __attribute__((vector_size(kNarrowBytes)));
using UnsignedNarrow = std::uint8_t __attribute__((vector_size(kNarrowBytes)));

template <typename To, typename From>
[[nodiscard]] PYENGINE_INLINE To as(From from) {
  return __builtin_bit_cast(To, from);
}

template <typename Vector>
[[nodiscard]] PYENGINE_INLINE Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
PYENGINE_INLINE void store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

template <typename Vector>
[[nodiscard]] PYENGINE_INLINE Vector max(Vector a, Vector b) {
  return a > b ? a : b;
}

template <typename Vector>
[[nodiscard]] PYENGINE_INLINE Vector min(Vector a, Vector b) {
  return a < b ? a : b;
}

#if PYENGINE_VECTOR_BITS == 512
using Raw = __m512i;
#define PYENGINE_OP(name) _mm512_##name
#elif PYENGINE_VECTOR_BITS == 256
using Raw = __m256i;
#define PYENGINE_OP(name) _mm256_##name
#elif PYENGINE_VECTOR_BITS == 128
using Raw = __m128i;
#define PYENGINE_OP(name) _mm_##name
#elif PYENGINE_WASM
using Raw = v128_t;
#endif

// One bit per byte: does it hold all of `bits`?
[[nodiscard]] PYENGINE_INLINE std::uint64_t having(U8 bytes, std::uint8_t bits) {
#if PYENGINE_VECTOR_BITS == 512
  return _mm512_testn_epi8_mask(as<Raw>(~bytes), _mm512_set1_epi8(static_cast<char>(bits)));
#elif PYENGINE_VECTOR_BITS > 0
  return static_cast<std::uint32_t>(PYENGINE_OP(movemask_epi8)(as<Raw>((bytes & bits) == bits)));
#elif PYENGINE_NEON
  const U8 places = as<U8>(U64{} + 0x8040201008040201U);
  uint8x16_t sums = as<uint8x16_t>(((bytes & bits) == bits) & places);
  for (int round = 0; round < 3; ++round) sums = vpaddq_u8(sums, sums);
  return as<U16>(sums)[0];
#elif PYENGINE_WASM
  return wasm_i8x16_bitmask(as<Raw>((bytes & bits) == bits));
#else
  const U64 gathered =
      (as<U64>((bytes & bits) == bits) & 0x8040201008040201U) * 0x0101010101010101U;
  return (gathered[0] >> 56) | (gathered[1] >> 56 << 8);
#endif
}

// One bit per lane of a comparison's result.
[[nodiscard]] PYENGINE_INLINE std::uint64_t lane_bits(I32 truths) {
#if PYENGINE_VECTOR_BITS == 512
  return _mm512_movepi32_mask(as<Raw>(truths));
#elif PYENGINE_VECTOR_BITS > 0
  return static_cast<unsigned>(PYENGINE_OP(movemask_ps)(as<F32>(truths)));
#elif PYENGINE_NEON
  return vaddvq_u32(as<uint32x4_t>(truths & I32{1, 2, 4, 8}));
#elif PYENGINE_WASM
  return wasm_i32x4_bitmask(as<Raw>(truths));
#else
  const I32 bits = truths & I32{1, 2, 4, 8};
  return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

// Not an overload: on Windows, Clang's comparisons give vectors of `long`, which fit both.
[[nodiscard]] PYENGINE_INLINE std::uint64_t word_bits(I16 truths) {
#if PYENGINE_VECTOR_BITS == 512
  return _mm512_movepi16_mask(as<Raw>(truths));
#elif PYENGINE_VECTOR_BITS == 256
  const __m128i high = _mm256_extracti128_si256(as<Raw>(truths), 1);
  const __m128i low = _mm256_castsi256_si128(as<Raw>(truths));
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(low, high)));
#elif PYENGINE_VECTOR_BITS == 128
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(as<Raw>(truths), Raw{})));
#elif PYENGINE_NEON
  return vaddvq_u16(as<uint16x8_t>(truths & I16{1, 2, 4, 8, 16, 32, 64, 128}));
#elif PYENGINE_WASM
  return wasm_i16x8_bitmask(as<Raw>(truths));
#else
  const U64 bits = as<U64>(truths & I16{1, 2, 4, 8, 16, 32, 64, 128});
  return ((bits[0] | bits[1]) * 0x0001000100010001U) >> 48;
#endif
}

// 0, 1, 2 and so on.
[[nodiscard]] PYENGINE_INLINE I32 lane_numbers() {
  static constexpr std::array<std::int32_t, 16> kNumbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
  return load<I32>(kNumbers.data());
}

[[nodiscard]] PYENGINE_INLINE I32 load_widened(const std::int16_t* from) {
  using Words = std::int16_t __attribute__((vector_size(kBytes / 2)));
#if PYENGINE_VECTOR_BITS == 256  // GCC's own conversion goes by halves
  return as<I32>(_mm256_cvtepi16_epi32(as<__m128i>(load<Words>(from))));
#elif PYENGINE_NEON
  return as<I32>(vmovl_s16(as<int16x4_t>(load<Words>(from))));
#else
  return __builtin_convertvector(load<Words>(from), I32);
#endif
}

// The vector numbered `part` of 64 bytes: 32 from `low`, and then 32 from `high`.
[[nodiscard]] PYENGINE_INLINE U8 load_pair(const void* low, const void* high,
                                           [[maybe_unused]] int part) {
#if PYENGINE_VECTOR_BITS == 512
  const Raw first = _mm512_castsi256_si512(load<__m256i>(low));
  return as<U8>(_mm512_inserti64x4(first, load<__m256i>(high), 1));
#else
  const int at = part * kBytes;
  return load<U8>(static_cast<const char*>(at < 32 ? low : high) + at % 32);
#endif
}

[[nodiscard]] PYENGINE_INLINE I8 add_saturating(I8 a, I8 b) {
#if PYENGINE_VECTOR_BITS > 0
  return as<I8>(PYENGINE_OP(adds_epi8)(as<Raw>(a), as<Raw>(b)));
#elif PYENGINE_NEON
  return as<I8>(vqaddq_s8(as<int8x16_t>(a), as<int8x16_t>(b)));
#elif PYENGINE_WASM
  return as<I8>(wasm_i8x16_add_sat(as<Raw>(a), as<Raw>(b)));
#else
  const I8 sum = as<I8>(as<U8>(a) + as<U8>(b));
  const I8 limit = (a >> 7) ^ 127;
  return ((a ^ sum) & (b ^ sum)) < 0 ? limit : sum;
#endif
}

#if PYENGINE_VECTOR_BITS == 512
[[nodiscard]] PYENGINE_INLINE Narrow add_saturating(Narrow a, Narrow b) {
  return as<Narrow>(_mm256_adds_epi8(as<__m256i>(a), as<__m256i>(b)));
}
#endif

// By how much each byte passes its threshold.
[[nodiscard]] PYENGINE_INLINE U8 excess(U8 bytes, U8 thresholds) {
#if PYENGINE_VECTOR_BITS > 0
  return as<U8>(PYENGINE_OP(subs_epu8)(as<Raw>(bytes), as<Raw>(thresholds)));
#elif PYENGINE_NEON
  return as<U8>(vqsubq_u8(as<uint8x16_t>(bytes), as<uint8x16_t>(thresholds)));
#elif PYENGINE_WASM
  return as<U8>(wasm_u8x16_sub_sat(as<Raw>(bytes), as<Raw>(thresholds)));
#else
  return max(bytes, thresholds) - thresholds;
#endif
}

// The sum of two lanes that are not negative, or INT16_MAX if that is less.
[[nodiscard]] PYENGINE_INLINE I16 add_positive(I16 a, I16 b) {
#if PYENGINE_VECTOR_BITS > 0
  return as<I16>(PYENGINE_OP(adds_epi16)(as<Raw>(a), as<Raw>(b)));
#elif PYENGINE_NEON
  return as<I16>(vqaddq_s16(as<int16x8_t>(a), as<int16x8_t>(b)));
#elif PYENGINE_WASM
  return as<I16>(wasm_i16x8_add_sat(as<Raw>(a), as<Raw>(b)));
#else
  return as<I16>(min(as<U16>(a) + as<U16>(b), U16{} + INT16_MAX));
#endif
}

// Each 64-bit lane's lowest 16 bits, four times over.
[[nodiscard]] PYENGINE_INLINE U16 spread_low_word(U64 lanes) {
#if PYENGINE_VECTOR_BITS > 0
  return as<U16>(PYENGINE_OP(shufflehi_epi16)(PYENGINE_OP(shufflelo_epi16)(as<Raw>(lanes), 0), 0));
#elif PYENGINE_NEON
  const U64 picks{0x0100010001000100, 0x0908090809080908};
  return as<U16>(vqtbl1q_u8(as<uint8x16_t>(lanes), as<uint8x16_t>(picks)));
#elif PYENGINE_WASM
  return __builtin_shufflevector(as<U16>(lanes), as<U16>(lanes), 0, 0, 0, 0, 4, 4, 4, 4);
#else
  const U64 twice = (lanes & 0xFFFF) | ((lanes & 0xFFFF) << 16);
  return as<U16>(twice | (twice << 32));
#endif
}

// Each lane divided by 256, to the nearest. No lane may be above 32,639.
[[nodiscard]] PYENGINE_INLINE I16 round_shift_8(I16 words) {
#if PYENGINE_VECTOR_BITS > 128
  return as<I16>(PYENGINE_OP(mulhrs_epi16)(as<Raw>(words), as<Raw>(I16{} + 128)));
#elif PYENGINE_NEON
  return as<I16>(vrshrq_n_s16(as<int16x8_t>(words), 8));
#elif PYENGINE_WASM  // with no constant, since V8 builds one afresh for each use
  return (words >> 7) - (words >> 8);
#else
  return (words + 128) >> 8;
#endif
}

// The lanes of `low` and then those of `high`, each clamped to 16 bits.
[[nodiscard]] PYENGINE_INLINE I16 pack_saturating(I32 low, I32 high) {
#if PYENGINE_VECTOR_BITS > 0
  // The instruction interleaves the two by 64-bit pieces.
  const Raw packed = PYENGINE_OP(packs_epi32)(as<Raw>(low), as<Raw>(high));
#if PYENGINE_VECTOR_BITS == 512
  return as<I16>(
      _mm512_maskz_permutexvar_epi64(0xFF, as<Raw>(U64{0, 2, 4, 6, 1, 3, 5, 7}), packed));
#elif PYENGINE_VECTOR_BITS == 256
  return as<I16>(_mm256_permute4x64_epi64(packed, 0xD8));
#else
  return as<I16>(packed);
#endif
#elif PYENGINE_NEON
  return as<I16>(vqmovn_high_s32(vqmovn_s32(as<int32x4_t>(low)), as<int32x4_t>(high)));
#elif PYENGINE_WASM
  return as<I16>(wasm_i16x8_narrow_i32x4(as<Raw>(low), as<Raw>(high)));
#else
  I16 packed{};
  for (int i = 0; i < kBytes / 2; ++i) {
    const std::int32_t lane = i < kBytes / 4 ? low[i] : high[i - kBytes / 4];
    packed[i] = static_cast<std::int16_t>(max(min(lane, INT16_MAX), INT16_MIN));
  }
  return packed;
#endif
}

// Makes the compiler read `value` back from memory: a load broadcasts a lane for free, where
// pulling it out of a register takes shuffles.
template <typename Value>
PYENGINE_INLINE void keep_in_memory(Value& value) {
  __asm__("" : "+m"(value));
}

// Pins a running sum. Left alone, GCC computes every term of an unrolled sum first, and spills
// them.
template <typename Vector>
[[nodiscard]] PYENGINE_INLINE Vector pinned(Vector vector) {
#if PYENGINE_VECTOR_BITS > 0
  __asm__("" : "+v"(vector));
#elif PYENGINE_NEON  // volatile holds back GCC's scheduler; as an output, it would be copied
  __asm__ volatile("" : : "w"(vector));
#elif PYENGINE_WASM
  __asm__ volatile("" : "+r"(vector));
#endif
  return vector;
}

// Adds to each 32-bit lane the products of its two 16-bit pairs. Sums wrap.
[[nodiscard]] PYENGINE_INLINE U32 dot_words(U32 sum, I16 a, I16 b) {
#if PYENGINE_VECTOR_BITS == 512
  return as<U32>(_mm512_dpwssd_epi32(as<Raw>(sum), as<Raw>(a), as<Raw>(b)));
#elif PYENGINE_VECTOR_BITS > 0
  return sum + as<U32>(PYENGINE_OP(madd_epi16)(as<Raw>(a), as<Raw>(b)));
#elif PYENGINE_NEON
  const auto x = as<int16x8_t>(a);
  const auto y = as<int16x8_t>(b);
  return sum +
         as<U32>(vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#elif PYENGINE_WASM
  return sum + as<U32>(wasm_i32x4_dot_i16x8(as<Raw>(a), as<Raw>(b)));
#else
  const auto low = [](I16 v) { return as<I32>(as<U32>(v) << 16) >> 16; };
  const auto high = [](I16 v) { return as<I32>(v) >> 16; };
  return sum + as<U32>(low(a) * low(b)) + as<U32>(high(a) * high(b));
#endif
}

// In each 16-bit lane, the sum of the products of its two byte pairs. `a` must not be negative.
[[nodiscard]] PYENGINE_INLINE I16 dot_byte_pairs(I8 a, I8 b) {
#if PYENGINE_VECTOR_BITS > 128
  return as<I16>(PYENGINE_OP(maddubs_epi16)(as<Raw>(a), as<Raw>(b)));
#elif PYENGINE_NEON
  const auto x = as<int8x16_t>(a);
  const auto y = as<int8x16_t>(b);
  return as<I16>(vpaddq_s16(vmull_s8(vget_low_s8(x), vget_low_s8(y)), vmull_high_s8(x, y)));
#else
  return (as<I16>(a) & 0xFF) * (as<I16>(as<U16>(b) << 8) >> 8) +
         (as<I16>(a) >> 8) * (as<I16>(b) >> 8);
#endif
}

// Adds to each 32-bit lane its two 16-bit halves.
[[nodiscard]] PYENGINE_INLINE U32 add_pairs(U32 sum, I16 words) {
#if PYENGINE_NEON
  return as<U32>(vpadalq_s16(as<int32x4_t>(sum), as<int16x8_t>(words)));
#elif PYENGINE_WASM
  return sum + as<U32>(wasm_i32x4_extadd_pairwise_i16x8(as<Raw>(words)));
#else
  return dot_words(sum, words, I16{} + 1);
#endif
}

// Adds to each 32-bit lane the products of its four byte pairs. `a` must not be negative.
[[nodiscard]] PYENGINE_INLINE U32 dot_bytes(U32 sum, I8 a, I8 b) {
#if PYENGINE_VECTOR_BITS == 512
  return as<U32>(_mm512_dpbusd_epi32(as<Raw>(sum), as<Raw>(a), as<Raw>(b)));
#elif PYENGINE_NEON && PYENGINE_BYTE_DOT
  return as<U32>(vdotq_s32(as<int32x4_t>(sum), as<int8x16_t>(a), as<int8x16_t>(b)));
#elif PYENGINE_WASM && \
    PYENGINE_BYTE_DOT  // "relaxed": processors differ, but only for a negative `a`
  return as<U32>(wasm_i32x4_relaxed_dot_i8x16_i7x16_add(as<Raw>(b), as<Raw>(a), as<Raw>(sum)));
#elif PYENGINE_VECTOR_BITS == 256 || PYENGINE_NEON || PYENGINE_WASM
  return add_pairs(sum, dot_byte_pairs(a, b));
#else
  const auto low = [](I8 v) { return as<I16>(as<U16>(v) << 8) >> 8; };
  const auto high = [](I8 v) { return as<I16>(v) >> 8; };
  return dot_words(dot_words(sum, low(a), low(b)), high(a), high(b));
#endif
}

// Several dot_bytes() in a row, for less where their products can be added in 16 bits: those of
// each lane's first two bytes must fit, and so must those of its last two.
class ByteDot {
 public:
#if PYENGINE_VECTOR_BITS == 512 || PYENGINE_BYTE_DOT
  PYENGINE_INLINE void add(I8 a, I8 b) {
    sum_ = dot_bytes(sum_, a, b);
    if constexpr (PYENGINE_VECTOR_BITS == 0) sum_ = pinned(sum_);
  }
  [[nodiscard]] PYENGINE_INLINE U32 added_to(U32 total) const { return total + sum_; }

 private:
  U32 sum_{};
#elif PYENGINE_NEON
  // A lane for each byte, so that neighbours are added only once, at the end.
  PYENGINE_INLINE void add(I8 a, I8 b) {
    const auto x = as<int8x16_t>(a);
    const auto y = as<int8x16_t>(b);
    low_ = vmlal_s8(low_, vget_low_s8(x), vget_low_s8(y));
    high_ = vmlal_high_s8(high_, x, y);
    __asm__ volatile("" : : "w"(low_), "w"(high_) : "memory");  // or GCC copies `b` to the stack
  }
  [[nodiscard]] PYENGINE_INLINE U32 added_to(U32 total) const {
    return add_pairs(total, as<I16>(vpaddq_s16(low_, high_)));
  }

 private:
  int16x8_t low_{};
  int16x8_t high_{};
#else
  PYENGINE_INLINE void add(I8 a, I8 b) {
    sum_ = pinned(as<U32>(as<I16>(sum_) + dot_byte_pairs(a, b)));
  }
  [[nodiscard]] PYENGINE_INLINE U32 added_to(U32 total) const {
    return add_pairs(total, as<I16>(sum_));
  }

 private:
  U32 sum_{};
#endif
};

#if PYENGINE_VECTOR_BITS > 128
// By intrinsics, since GCC takes a plain cast to two halves through memory.
template <int kWhich, typename Vector>
[[nodiscard]] PYENGINE_INLINE auto half(Vector vector) {
  if constexpr (sizeof(Vector) == 32) {
    const auto whole = as<__m256i>(vector);
    return kWhich == 0 ? _mm256_castsi256_si128(whole) : _mm256_extracti128_si256(whole, 1);
  } else {
    return _mm512_maskz_extracti64x4_epi64(0xFF, as<__m512i>(vector), kWhich);
  }
}
#endif

// Folds a vector down to 16 bytes of the same lane type, by combining its halves.
template <typename Lane, typename Vector, typename Combine>
[[nodiscard]] PYENGINE_INLINE auto fold(Vector vector, [[maybe_unused]] Combine combine) {
#if PYENGINE_VECTOR_BITS > 128
  if constexpr (sizeof(Vector) > 16) {
    typedef Lane Half __attribute__((vector_size(sizeof(Vector) / 2)));  // NOLINT(*-use-using)
    return fold<Lane>(combine(as<Half>(half<0>(vector)), as<Half>(half<1>(vector))), combine);
  } else
#endif
    return vector;
}

[[nodiscard]] PYENGINE_INLINE std::uint64_t or_lanes(U64 vector) {
  const auto two = fold<std::uint64_t>(vector, [](auto a, auto b) { return a | b; });
  return two[0] | two[1];
}

[[nodiscard]] PYENGINE_INLINE std::int32_t sum_lanes(U32 vector) {
#if PYENGINE_NEON
  return vaddvq_s32(as<int32x4_t>(vector));
#else
  const auto four = fold<std::uint32_t>(vector, [](auto a, auto b) { return a + b; });
  const auto two = four + decltype(four){four[2], four[3], four[0], four[1]};
  return static_cast<std::int32_t>(two[0] + two[1]);
#endif
}

[[nodiscard]] PYENGINE_INLINE std::int32_t max_lane(I32 vector) {
#if PYENGINE_NEON
  return vmaxvq_s32(as<int32x4_t>(vector));
#else
  const auto four = fold<std::int32_t>(vector, [](auto a, auto b) { return max(a, b); });
  const auto two = max(four, decltype(four){four[2], four[3], four[0], four[1]});
  return max(two, decltype(four){two[1], two[0], two[3], two[2]})[0];
#endif
}

// sum_lanes() of four vectors at once.
PYENGINE_INLINE void sum_lanes(U32 a, U32 b, U32 c, U32 d, std::int32_t* sums) {
#if PYENGINE_VECTOR_BITS > 0
  const auto pair = [](U32 p, U32 q) {
    return as<Raw>(as<U32>(PYENGINE_OP(unpacklo_epi32)(as<Raw>(p), as<Raw>(q))) +
                   as<U32>(PYENGINE_OP(unpackhi_epi32)(as<Raw>(p), as<Raw>(q))));
  };
  const Raw ab = pair(a, b);
  const Raw cd = pair(c, d);
  const U32 all =
      as<U32>(PYENGINE_OP(unpacklo_epi64)(ab, cd)) + as<U32>(PYENGINE_OP(unpackhi_epi64)(ab, cd));
  store(sums, fold<std::uint32_t>(all, [](auto p, auto q) { return p + q; }));
#elif PYENGINE_NEON
  const auto pair = [](auto p, auto q) { return vpaddq_u32(as<uint32x4_t>(p), as<uint32x4_t>(q)); };
  store(sums, pair(pair(a, b), pair(c, d)));
#elif PYENGINE_WASM
  const auto pair = [](U32 p, U32 q) {
    return __builtin_shufflevector(p, q, 0, 2, 4, 6) + __builtin_shufflevector(p, q, 1, 3, 5, 7);
  };
  store(sums, pair(pair(a, b), pair(c, d)));
#else
  for (const U32 vector : {a, b, c, d}) *sums++ = sum_lanes(vector);
#endif
}

}  // namespace pyengine::simd
