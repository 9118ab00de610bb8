#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >build.ninja <<'NINJA'
rule cc
  command = clang-tune -O3 -c $in -o $out
rule link
  command = clang-tune $in -o $out
build main.o: cc main.c
build hot.o: cc hot.c
build helper.o: cc helper.c
build app: link main.o hot.o helper.o
NINJA
ninja
tune_wins -- ./app
ninja
takes "$TUNED" ./app
ninja_is_idle
