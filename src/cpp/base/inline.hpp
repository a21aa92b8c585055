#pragma once

// For the small functions of the hottest loops, which must be inlined whatever the compiler thinks.
#define PYENGINE_INLINE inline __attribute__((always_inline))
