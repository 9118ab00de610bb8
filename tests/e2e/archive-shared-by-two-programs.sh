#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >>CMakeLists.txt <<'CMAKE'
add_executable(other main.c)
target_link_libraries(other PRIVATE work)
CMAKE
cmake -G Ninja -B build
ninja -C build
tune_wins --apply -- build/app
takes "$TUNED" build/app
ninja -C build
takes "$TUNED" build/other
ninja_is_idle -C build
