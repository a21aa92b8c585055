# How the core is compiled, both for the library and for the Python modules.

if(NOT PYENGINE_JAVASCRIPT)
  find_package(Threads REQUIRED)
  set(threads Threads::Threads)
endif()

# Keep these flags in step with base/cpu_level.h.
set(flags_baseline "")
set(flags_avx2 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni)

if(MSVC)
  set(warnings /W4)
else()
  set(warnings -Wall -Wextra -Wshadow)
endif()
if(PYENGINE_WERROR)
  list(APPEND warnings -Werror)
endif()

# Sets `levels` to the CPU levels that PYENGINE_LEVELS names, or else `default`.
function(pyengine_choose_levels default)
  set(levels "${PYENGINE_LEVELS}")
  if(NOT levels)
    set(levels ${default})
  endif()
  set(known baseline avx2 avx512)
  if(levels STREQUAL "all")
    include(CheckCXXSymbolExists)
    check_cxx_symbol_exists(__x86_64__ "" PYENGINE_X86_64)
    set(levels baseline)
    if(PYENGINE_X86_64)
      set(levels ${known})
    endif()
  elseif(levels STREQUAL "native")
    if(NOT PYENGINE_NATIVE_COUNT)
      try_run(PYENGINE_NATIVE_COUNT compiled ${PROJECT_BINARY_DIR}
              ${PROJECT_SOURCE_DIR}/cmake/native_level.c)
    endif()
    math(EXPR best "${PYENGINE_NATIVE_COUNT} - 1")
    list(GET known ${best} levels)
  endif()
  foreach(level IN LISTS levels)
    if(NOT level IN_LIST known)
      message(FATAL_ERROR "PYENGINE_LEVELS takes baseline, avx2, avx512, native or all: not ${level}")
    endif()
  endforeach()
  set(levels ${levels} PARENT_SCOPE)
endfunction()

# Writes the source file `unit`, which includes the C++ files of some folders of src/cpp. Compiled
# together they read their headers once, and can be inlined into each other.
function(pyengine_write_unit unit)
  set(lines "")
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/cpp
         ${PROJECT_SOURCE_DIR}/src/cpp/${folder}/*.cpp)
    foreach(source IN LISTS sources)
      string(APPEND lines "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${unit} CONTENT "${lines}")
endfunction()

file(GLOB core_folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/cpp
     ${PROJECT_SOURCE_DIR}/src/cpp/*)
list(FILTER core_folders EXCLUDE REGEX "^bindings$|\\.")
if(PYENGINE_INCREMENTAL)
  set(core_units "")
  foreach(folder IN LISTS core_folders)
    list(APPEND core_units ${PROJECT_BINARY_DIR}/units/${folder}.cpp)
    pyengine_write_unit(${PROJECT_BINARY_DIR}/units/${folder}.cpp ${folder})
  endforeach()
else()
  set(core_units ${PROJECT_BINARY_DIR}/units/core.cpp)
  pyengine_write_unit(${core_units} ${core_folders})
endif()

# Adds the core for one CPU level, as an OBJECT or STATIC library. The level's flags pass to
# whatever links it, since the headers hold vector code.
function(pyengine_add_core name type level)
  add_library(${name} ${type} ${core_units})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/cpp>)
  target_link_libraries(${name} PUBLIC ${threads})
  target_compile_options(${name} PUBLIC ${flags_${level}} PRIVATE ${warnings})
  # GCC would pack neighbouring scalars into vectors, which costs the search 3% of its speed.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  if(PYENGINE_SANITIZE)
    target_compile_options(${name} PUBLIC -fsanitize=${PYENGINE_SANITIZE} -fno-sanitize-recover=all
                           -fno-omit-frame-pointer -g1 -UNDEBUG)
    target_link_options(${name} PUBLIC -fsanitize=${PYENGINE_SANITIZE})
  endif()
endfunction()
