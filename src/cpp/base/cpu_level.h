/* Which CPU levels this processor and operating system can run. Plain C, to be compiled with no
 * CPU flags. Keep it in step with the flags in cmake/core.cmake. */
#pragma once

#if defined(__x86_64__)
#include <cpuid.h>

static inline int pyengine_has(unsigned word, unsigned bits) { return (word & bits) == bits; }

/* 1 for baseline alone, 2 for avx2 as well, 3 for avx512 as well. */
static inline int pyengine_level_count(void) {
  unsigned a = 0, b = 0, c = 0, d = 0, basic = 0, saved = 0;
  if (!__get_cpuid(1, &a, &b, &basic, &d)) return 1;
  if (!pyengine_has(basic, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return 1;
  __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0)); /* the registers that the system saves */
  if (!pyengine_has(saved, 0x06)) return 1;
  if (!__get_cpuid(0x80000001, &a, &b, &c, &d) || !pyengine_has(c, bit_LZCNT)) return 1;
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 1;
  if (!pyengine_has(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 1;
  /* Given AVX-512, compilers also use FMA and F16C, which a virtual machine may hide. */
  if (!pyengine_has(saved, 0xE6) || !pyengine_has(basic, bit_FMA | bit_F16C)) return 2;
  const unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
  return pyengine_has(b, avx512) && pyengine_has(c, bit_AVX512VNNI) ? 3 : 2;
}
#else
static inline int pyengine_level_count(void) { return 1; }
#endif
