#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

export CLANG_TUNE_RUN='./app write'
exits 0 make
has 'tuning app' "$err"
exits 0 make -B
equal "$(cat "$err")" ''
takes "$PLAIN" ./app
