#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

clang-tune -O3 main.c hot.c helper.c
clang-tune -O0 --version helper.c
clang-tune -O0 -print-search-dirs helper.c
clang-tune -Wl,--version helper.c
tune_wins -- ./a.out
