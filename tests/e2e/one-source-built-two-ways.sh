#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build() {
  clang-tune -O3 main.c hot.c helper.c -o app
  clang-tune -O3 -fPIC main.c hot.c helper.c -o pic
}
build
tune_wins -- ./app
build
takes "$TUNED" ./app
takes "$PLAIN" ./pic
exits 0 clang-tune status --check
lacks stale "$out"
tune_wins -- ./pic
build
takes "$TUNED" ./app
takes "$TUNED" ./pic
