#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
clang -O1 main.c hot.c helper.c -o foreign
clang-tune -O0 main.c hot.c helper.c -o debug
tune_rejects 'fails.*make it succeed' -- sh -c './app write; exit 3'
tune_rejects 'absent.*build it' -- ./absent
tune_rejects 'raise --budget' --budget 1s -- sleep 1000
tune_rejects 'nothing to compare.*--check' -- sh -c './app | grep time'
CLANG_TUNE_METRIC='' tune_rejects 'nothing to compare.*--check' -- sh -c './app >/dev/null'
tune_rejects 'CC=clang-tune' -- ./foreign
tune_rejects '-O2 or -O3' -- ./debug
tune_rejects '--stdin' --stdin absent -- ./app
