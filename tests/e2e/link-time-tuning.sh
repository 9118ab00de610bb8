#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

export CLANG_TUNE_RUN='./app across'
exits 0 make
has 'tuning app' "$err"
takes "$MERGED" ./app across
make_is_idle

exits 0 make -B
equal "$(cat "$err")" ''
takes "$MERGED" ./app across

edit helper.c 's/5 + 3/7 + 3/'
exits 0 make
has 'tuning app' "$err"
takes "$MERGED" ./app across
make_is_idle
