# A program of your own, against an installed pyengine:
#
#   cmake -S examples/cpp -B build/example -DCMAKE_PREFIX_PATH=WHERE_IT_IS_INSTALLED
#
# With -DPYENGINE_SOURCE=A_CHECKOUT it uses FetchContent instead, and nothing need be installed.
cmake_minimum_required(VERSION 3.21)
project(play_a_game LANGUAGES CXX)

if(PYENGINE_SOURCE)
  include(FetchContent)
  FetchContent_Declare(pyengine SOURCE_DIR ${PYENGINE_SOURCE})  # or GIT_REPOSITORY and GIT_TAG
  FetchContent_MakeAvailable(pyengine)
else()
  find_package(pyengine 1.2 REQUIRED)
endif()

add_executable(play_a_game play_a_game.cpp)
target_link_libraries(play_a_game PRIVATE pyengine::core)
target_compile_definitions(play_a_game PRIVATE PYENGINE_DATA_DIR="${pyengine_DATA_DIR}")
