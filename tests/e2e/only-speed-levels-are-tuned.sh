#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make CFLAGS=-O2
tune_wins -- ./app
like_clang -O2 -c hot.c
links_to "$TUNED" hot.o
same_as_clang -O2 -O0 -c hot.c
same_as_clang -Os -c hot.c
state_is hot.c plain 'not built with -O2 or -O3'
