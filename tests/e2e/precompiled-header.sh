#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo 'target_precompile_headers(work PRIVATE <stddef.h>)' >>CMakeLists.txt
cmake -G Ninja -B build
ninja -C build
tune_wins -- build/app across
ninja -C build
takes "$MERGED" build/app across
ninja_is_idle -C build
