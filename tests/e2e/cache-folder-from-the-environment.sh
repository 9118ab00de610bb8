#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

export CLANG_TUNE_DIR=$tmp/tunings
build_tuned
takes "$TUNED" ./app
[ ! -e .clang-tune ] || fail "a second cache was made"
unset CLANG_TUNE_DIR
same_as_clang -O3 -c hot.c
