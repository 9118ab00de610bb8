#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
exits 0 env -u HOME -u XDG_CACHE_HOME clang-tune -O3 main.c hot.c helper.c -o app
equal "$(cat "$out" "$err")" ''
takes "$TUNED" ./app
