#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

CLANG_TUNE_RUN='./app && false' exits 0 make
has 'warning: app was linked but not tuned' "$err"
takes "$PLAIN" ./app
make_is_idle
