#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

unset CLANG_TUNE_METRIC
mkdir ../topics
cd ../topics
cp "$TEST_SOURCE_DIR"/examples/topics/{*.[ch],Makefile} .
make
./topics 60 >"$tmp/plain"
tune --evaluations 8 --budget 40s -- ./topics 60
answer 'evaluations > 0'
make
./topics 60 | cmp - "$tmp/plain"
make_is_idle
