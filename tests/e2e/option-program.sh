#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
cp hot.c other.c
clang-tune -O2 main.c other.c helper.c -o other
tune_wins --program other -- sh -c './app; ./other'
hot_units_are other.c
tune_rejects 'never ran' --program other -- ./app
