#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
env -u CLANG_TUNE_EVALUATIONS clang-tune tune --json --budget 1h --strategy random -- ./app >"$out" 2>"$err" &
eventually grep -q 'confirmed so far' "$err"
kill -INT $!
status=0
wait $! || status=$?
equal "$status" 130
answer "accepted and 'interrupted' in error"
make
takes "$TUNED" ./app
