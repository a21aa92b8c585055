# The core as WebAssembly, for the JavaScript package: see js/build.sh. It is built twice, since
# relaxed SIMD has the network's dot products, and not every browser has relaxed SIMD.

set(flags_simd -msimd128 -fwasm-exceptions)
set(flags_relaxed ${flags_simd} -mrelaxed-simd)

list(REMOVE_ITEM core_folders training verify)
set(core_units ${PROJECT_BINARY_DIR}/units/player.cpp)
pyengine_write_unit(${core_units} ${core_folders})

# Both share the binding, which holds no vector code of the search.
add_library(binding OBJECT js/binding/player.cpp js/binding/referee.cpp)
set_target_properties(binding PROPERTIES UNITY_BUILD ON)
target_compile_features(binding PRIVATE cxx_std_20)
target_include_directories(binding PRIVATE src/cpp)
target_compile_options(binding PRIVATE ${flags_simd} ${warnings} -Os)

foreach(level simd relaxed)
  pyengine_add_core(core_${level} OBJECT ${level})
  set_target_properties(core_${level} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  add_executable(${level})
  target_link_libraries(${level} PRIVATE core_${level} binding embind)
  target_link_options(
    ${level} PRIVATE ${flags_${level}} -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=instantiateWasm -sALLOW_MEMORY_GROWTH
    -sSTACK_SIZE=4MB --js-library=${PROJECT_SOURCE_DIR}/js/binding/imports.js -Wno-version-check)
  set_target_properties(${level} PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY ${level})
endforeach()
