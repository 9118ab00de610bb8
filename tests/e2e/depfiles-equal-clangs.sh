#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
like_clang -O3 -MD -MP -MT x -MF a.Tpo -c hot.c
cmp a.Tpo "$theirs/a.Tpo"
links_to "$TUNED" hot.o
like_clang -O3 -Wp,-MD,a.d -c hot.c
cmp a.d "$theirs/a.d"
links_to "$TUNED" hot.o
