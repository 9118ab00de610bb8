#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
exits 1 clang-tune tune --verify -- ./app
has 'no cached recipe applies' "$err"
tune_wins -- ./app across
before=$(snapshot)
tune --verify -- ./app across
answer 'verified and round(speedup) == 4'
exits 1 clang-tune tune --verify -- ./app chatter
has wrong-output "$err"
exits 1 clang-tune tune --verify -- sh -c "./app | sed -e 's/time: 100/time: 40/'"
has slower "$err"
equal "$(snapshot)" "$before"
