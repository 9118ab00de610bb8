#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
clang -O3 -S helper.c
same_as_clang -O3 -Werror -c helper.s
same_as_clang -O3 -Werror main.o hot.o helper.o -o again
like_clang -O3 -Werror main.c hot.c helper.s -o mixed
takes "$TUNED" ./mixed
