/* The module `_cpu`: which cores this processor and operating system can run. It is built with no
 * CPU flags, so it is safe to load before any core is. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#if defined(__x86_64__)
#include <cpuid.h>

static int has(unsigned word, unsigned bits) { return (word & bits) == bits; }

static long level_count(void) {
  unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return 1;
  __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0)); /* the registers that the system saves */
  if (!has(saved, 0x06)) return 1;
  if (!__get_cpuid(0x80000001, &a, &b, &c, &d) || !has(c, bit_LZCNT)) return 1;
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 1;
  const unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
  return has(saved, 0xE6) && has(b, avx512) && has(c, bit_AVX512VNNI) ? 3 : 2;
}
#else
static long level_count(void) { return 1; }
#endif

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_cpu"};

PyMODINIT_FUNC PyInit__cpu(void) {
  PyObject* module = PyModule_Create(&definition);
  if (module != NULL && PyModule_AddIntConstant(module, "level_count", level_count()) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
