#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

mv hot.c hot.txt
clang-tune -O3 -c main.c helper.c
link() { clang-tune -O3 -x c hot.txt -x none main.o helper.o -o app; }
link
tune_wins -- ./app
hot_units_are hot.txt
link
takes "$TUNED" ./app
