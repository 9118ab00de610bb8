#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
cp app "$tmp/plain"
build_tuned across
takes "$MERGED" ./app across
exits 0 clang-tune clean --history
state_is hot.c tuned
exits 0 clang-tune clean --json
answer removed
make
cmp app "$tmp/plain"
make_is_idle
