#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
chmod -R a-w . "$HOME" "$XDG_CACHE_HOME"
exits 0 obeying_modes clang-tune -O3 main.c hot.c helper.c -o "$tmp/app"
equal "$(cat "$out" "$err")" ''
takes "$TUNED" "$tmp/app"

chmod -R u+w "$XDG_CACHE_HOME"
exits 1 obeying_modes clang-tune tune -- ./app
has CLANG_TUNE_DIR "$err"
