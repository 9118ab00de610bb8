#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo 'clang_tune(app COMMAND app ALL)' >>CMakeLists.txt
cmake -B build --toolchain "$TEST_BUILD_DIR/share/clang-tune/toolchain.cmake"
exits 0 make -C build
has 'tuning app' "$err"
takes "$TUNED" build/app
exits 0 make -C build
lacks 'Building|Linking' "$out"
equal "$(cat "$err")" ''
