#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
edit hot.c 's/spare = 0/spare = 1/'
tune_wins --apply -- ./app across
make
takes "$MERGED" ./app across
make_is_idle
