#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make CFLAGS='-O3 -march=native'
tune_wins -- ./app
make CFLAGS='-O3 -march=native'
takes "$TUNED" ./app

# Clang edits its own arguments by this variable, out of our sight, as it does for `native`.
CCC_OVERRIDE_OPTIONS='#s/=native/=x86-64-v2/' like_clang -O3 -march=native -c hot.c
links_to "$TUNED" hot.o
state_is hot.c carried ' 0% of its hot time'
