# The Python modules. Each CPU level is a whole module of its own, so that the linker can never
# hand a wide instruction to a CPU that lacks it.

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

set(destination pyengine/_native)

# The bindings are few units, since pybind11 itself takes longer to compile than any of them.
set(bindings ${PROJECT_BINARY_DIR}/units/bindings.cpp)
if(PYENGINE_INCREMENTAL)
  set(engine_bindings ${PROJECT_BINARY_DIR}/units/engine_bindings.cpp)
  pyengine_write_unit(${bindings} bindings)
  pyengine_write_unit(${engine_bindings} bindings/engine)
  list(APPEND bindings ${engine_bindings})
  # These only pass calls on, and are recompiled with every edit of a search header they include.
  set_source_files_properties(${engine_bindings} PROPERTIES COMPILE_OPTIONS -O1)
else()
  pyengine_write_unit(${bindings} bindings bindings/engine)
endif()
if(PYENGINE_SANITIZE)
  # When Python ends a daemon thread at exit, pybind11 catches the unwinding by a reference that is
  # always null. AddressSanitizer still reports any read or write through a null pointer.
  set_property(SOURCE ${bindings} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=null)
endif()

pyengine_choose_levels(all)
foreach(level IN LISTS levels)
  set(core core_${level})
  pyengine_add_core(${core} OBJECT ${level})
  set_target_properties(${core} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  set(module _core_${level})
  pybind11_add_module(${module} NO_EXTRAS ${bindings})
  target_link_libraries(${module} PRIVATE ${core})
  target_compile_options(${module} PRIVATE ${warnings})
  target_compile_definitions(${module} PRIVATE PYENGINE_MODULE=${module} PYENGINE_LEVEL="${level}"
                             PYENGINE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  install(TARGETS ${module} DESTINATION ${destination})
endforeach()

Python_add_library(_cpu MODULE WITH_SOABI src/cpp/bindings/cpu_probe.c)
target_include_directories(_cpu PRIVATE src/cpp)
install(TARGETS _cpu DESTINATION ${destination})
