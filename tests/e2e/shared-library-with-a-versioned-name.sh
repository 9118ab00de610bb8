#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 4.4)
project(app LANGUAGES C)
set(CMAKE_C_FLAGS "-O3 -fvisibility=protected")
add_library(work SHARED hot.c helper.c)
set_target_properties(work PROPERTIES VERSION 1.2.3 SOVERSION 1)
add_executable(app main.c)
target_link_libraries(app PRIVATE work)
clang_tune(work COMMAND app across)
CMAKE
cmake -G Ninja -B build --toolchain "$TEST_BUILD_DIR/share/clang-tune/toolchain.cmake"
ninja -C build tune
takes "$MERGED" build/app across
ninja_is_idle -C build
