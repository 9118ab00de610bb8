#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

export TOKEN=hunter2 CPATH=$tmp/hunter2
umask 0
make
# shellcheck disable=SC2016
tune_wins --check 'test -z "$(find "$TMPDIR" -mindepth 1 -maxdepth 1 -perm /077)"' -- ./app "$TOKEN"
exits 0 clang-tune report -o report.html
! grep -r hunter2 .clang-tune report.html || fail "a value from the environment was kept"
equal "$(stat -c %a "$XDG_CACHE_HOME/clang-tune")" 700
