# A CMake toolchain for Windows, from Debian: Clang with MinGW's libraries. GCC itself would not do,
# as on Windows it cannot align the stack for AVX. WINDOWS_PYTHON names the Python to build for.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(target x86_64-w64-mingw32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_C_COMPILER_TARGET ${target})
set(CMAKE_CXX_COMPILER_TARGET ${target})
set(CMAKE_RC_COMPILER ${target}-windres)

execute_process(COMMAND ${target}-g++-posix -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH mingw)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${mingw}/include/c++ ${mingw}/include/c++/${target})
set(CMAKE_C_FLAGS_INIT -DMS_WIN64)
set(CMAKE_CXX_FLAGS_INIT "-DMS_WIN64 -femulated-tls")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static -L${mingw}")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT} -s")

# The interpreter, which only runs Cython, stays this machine's.
set(Python_INCLUDE_DIR $ENV{WINDOWS_PYTHON}/include)
file(GLOB Python_LIBRARY $ENV{WINDOWS_PYTHON}/libs/python3?*.lib)
set(PYTHON_MODULE_EXTENSION $ENV{SETUPTOOLS_EXT_SUFFIX})
