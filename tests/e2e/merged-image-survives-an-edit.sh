#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
takes "$MERGED" ./app across
state_is hot.c tuned 'merged into app: 4.00x'
edit helper.c 's/5 + 3/7 + 3/'
make
takes "$MERGED" ./app across
state_is helper.c carried '0% of its hot time'
state_is hot.c tuned 'gained 4.00x'
answer "0.8 < verifiedShare < 0.95 and not any('speedup' in u for u in units)"
exits 1 clang-tune status --check
exits 0 clang-tune status --check --least-share 80
exits 1 clang-tune status --least-share 95%
exits 2 clang-tune status --least-share most
exits 0 clang-tune report
has 'Old speedups' clang-tune-report.html

# The others are merged without a member that has lost its rider.
make -B
strip -g helper.o
make
takes "$TUNED" ./app across
state_is hot.c carried 'lacked some of the units'
