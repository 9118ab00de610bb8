#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
clang-tune tune -- ./app &
tune_wins -- ./app across
wait $!
make
exits 0 clang-tune status --check
