#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

CLANG_TUNE_RUN='./app across' exits 0 clang-tune -O3 main.c hot.c helper.c -o app
equal "$(cat "$out")" ''
takes "$MERGED" ./app across
