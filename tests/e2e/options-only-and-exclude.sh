#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_rejects 'leave no source' --only 'absent*' -- ./app
tune --only 'help*' -- ./app across
hot_units_are helper.c
tune_wins --exclude helper.c -- ./app across
hot_units_are hot.c
make
takes "$TUNED" ./app across
