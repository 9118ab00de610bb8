#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
like_clang -O3 -MD -MT -E -MF dep.c -Xlinker -S -c hot.c
links_to "$TUNED" hot.o
has '^-E: hot.c program.h' dep.c
