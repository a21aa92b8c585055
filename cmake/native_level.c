/* Tells CMake, by its exit status, how many of the CPU levels this machine runs. */
#include "../src/cpp/base/cpu_level.h"

int main(void) { return pyengine_level_count(); }
