#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
cp app "$tmp/plain"
tune_wins -- ./app
cmp app "$tmp/plain"
exits 0 make
equal "$(grep -o -- '-c .*' "$out")" '-c -o hot.o hot.c'
takes "$TUNED" ./app
make_is_idle
