#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make CFLAGS='-O3 -g'
tune_wins -- ./app
make CFLAGS='-O3 -g'
takes "$TUNED" ./app
exits 0 gdb -batch -nx -ex 'break hot.c:20' -ex run ./app
has '^Breakpoint 1.* at .*hot.c:' "$out"
