#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cmake --install "$TEST_BUILD_DIR" --prefix "$tmp/prefix" >/dev/null
printf '%s\n' 'find_package(ClangTune 0.1 REQUIRED)' 'clang_tune(app COMMAND app)' >>CMakeLists.txt
cmake -G Ninja -B build -DCMAKE_PREFIX_PATH="$tmp/prefix"
ninja -C build tune
takes "$TUNED" build/app

printf '%s\n' 'set(CMAKE_C_COMPILER gcc)' 'set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-Map=mine.map)' >mine.cmake
cmake -G Ninja -B chained --toolchain "$tmp/prefix/share/clang-tune/toolchain.cmake" \
  -DCLANG_TUNE_TOOLCHAIN_FILE="$PWD/mine.cmake" -DCMAKE_PREFIX_PATH="$tmp/prefix"
ninja -C chained
takes "$TUNED" chained/app
test -s chained/mine.map
