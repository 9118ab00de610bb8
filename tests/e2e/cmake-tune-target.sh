#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cmake --install "$TEST_BUILD_DIR" --prefix "$tmp/first prefix"
mv "$tmp/first prefix" "$tmp/second prefix"
unset CC CXX
echo 'clang_tune(app COMMAND app across BUDGET 2m)' >>CMakeLists.txt
cmake -G Ninja -B build --toolchain "$tmp/second prefix/share/clang-tune/toolchain.cmake"
ninja -C build
takes "$PLAIN" build/app across
ninja -C build tune
takes "$MERGED" build/app across
ninja_is_idle -C build
