# The core's own tests. All are in one program, and each test_AREA.cpp is one test to CTest.

file(GLOB sources CONFIGURE_DEPENDS test_*.cpp)
add_executable(core_tests main.cpp ${sources})
set_target_properties(core_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(core_tests PRIVATE pyengine::core)
target_compile_options(core_tests PRIVATE ${warnings})
target_compile_definitions(core_tests PRIVATE PYENGINE_DATA_DIR="${pyengine_DATA_DIR}")

foreach(source IN LISTS sources)
  cmake_path(GET source STEM area)
  add_test(NAME ${area} COMMAND core_tests ${area})
  set_tests_properties(${area} PROPERTIES TIMEOUT 300)
endforeach()
