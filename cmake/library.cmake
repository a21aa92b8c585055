# The core as a library for C++ programs, with no Python: the target pyengine::core. The variable
# pyengine_DATA_DIR names the folder that holds its weights files.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

pyengine_choose_levels(baseline)
list(LENGTH levels count)
if(count GREATER 1)
  message(FATAL_ERROR "The library is built for one CPU level: set PYENGINE_LEVELS to one of ${levels}")
endif()
pyengine_add_core(pyengine_core STATIC ${levels})
add_library(pyengine::core ALIAS pyengine_core)
set_target_properties(pyengine_core PROPERTIES EXPORT_NAME core)
set(pyengine_DATA_DIR ${PROJECT_SOURCE_DIR}/src/pyengine/data CACHE INTERNAL "")

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pyengine)
set(data ${CMAKE_INSTALL_DATADIR}/pyengine)
install(TARGETS pyengine_core EXPORT pyengine INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pyengine)
install(EXPORT pyengine NAMESPACE pyengine:: FILE targets.cmake DESTINATION ${package})
install(DIRECTORY src/cpp/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pyengine
        FILES_MATCHING PATTERN "*.hpp" PATTERN "*.h" PATTERN bindings EXCLUDE)
install(DIRECTORY ${pyengine_DATA_DIR}/ DESTINATION ${data} FILES_MATCHING PATTERN "*.weights")
configure_package_config_file(cmake/pyengine-config.cmake.in pyengine-config.cmake
                              INSTALL_DESTINATION ${package} PATH_VARS data)
write_basic_package_version_file(pyengine-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pyengine-config.cmake
              ${PROJECT_BINARY_DIR}/pyengine-config-version.cmake DESTINATION ${package})

if(PYENGINE_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
