#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
exits 1 clang-tune status --check
has 'no tuning is cached' "$err"
tune_wins -- ./app across
exits 1 clang-tune status --check
make
exits 0 clang-tune status --check
edit helper.c 's/i < 8/i < 9/'
make
exits 1 clang-tune status --check --json
answer "'was not applied' in error and units"
