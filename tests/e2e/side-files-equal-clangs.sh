#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
like_clang -O3 -Wall -Wextra -Werror -ftime-trace --serialize-diagnostics hot.dia -c hot.c
links_to "$TUNED" hot.o
cmp hot.dia "$theirs/hot.dia"
