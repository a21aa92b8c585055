cmake_minimum_required(VERSION 3.20)
project(pyengine LANGUAGES C CXX)

option(PYENGINE_WERROR "Treat compiler warnings as errors" OFF)
set(PYENGINE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(PYENGINE_LEVELS "" CACHE STRING "CPU levels to build; all that the target has by default")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "The core uses GNU vector types. On Windows, set CMAKE_ARGS=\"-T ClangCL\".")
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# Each CPU level is a whole module of its own, so that the linker can never hand a wide
# instruction to a CPU that lacks it. Keep these flags in step with bindings/cpu_probe.c.
set(flags_baseline "")
set(flags_avx2 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni)

if(NOT PYENGINE_LEVELS)
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(__x86_64__ "" PYENGINE_X86_64)
  set(PYENGINE_LEVELS baseline)
  if(PYENGINE_X86_64)
    list(APPEND PYENGINE_LEVELS avx2 avx512)
  endif()
endif()

file(GLOB core_sources CONFIGURE_DEPENDS src/cpp/*/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/bindings/[^/]*$")
file(GLOB binding_sources CONFIGURE_DEPENDS src/cpp/bindings/*.cpp)

if(MSVC)
  set(warnings /W4)
else()
  set(warnings -Wall -Wextra -Wshadow)
endif()

foreach(level IN LISTS PYENGINE_LEVELS)
  set(core core_${level})
  add_library(${core} OBJECT ${core_sources})
  set_target_properties(${core} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${core} PUBLIC src/cpp)
  target_link_libraries(${core} PUBLIC Threads::Threads)
  target_compile_options(${core} PUBLIC ${flags_${level}} ${warnings}
                         $<$<BOOL:${PYENGINE_WERROR}>:-Werror>)
  if(PYENGINE_SANITIZE)
    target_compile_options(${core} PUBLIC -fsanitize=${PYENGINE_SANITIZE} -fno-sanitize-recover=all
                           -fno-omit-frame-pointer -g1 -UNDEBUG)
    target_link_options(${core} PUBLIC -fsanitize=${PYENGINE_SANITIZE})
  endif()

  # The bindings compile as one unit, which reads pybind11 once, and for size: they are not hot.
  set(module _core_${level})
  pybind11_add_module(${module} NO_EXTRAS OPT_SIZE ${binding_sources})
  set_target_properties(${module} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${module} PRIVATE ${core})
  target_compile_definitions(${module} PRIVATE PYENGINE_MODULE=${module} PYENGINE_LEVEL="${level}"
                             PYENGINE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  install(TARGETS ${module} DESTINATION pyengine/_native)
endforeach()

Python_add_library(_cpu MODULE WITH_SOABI src/cpp/bindings/cpu_probe.c)
install(TARGETS _cpu DESTINATION pyengine/_native)

include(cmake/classic.cmake)
