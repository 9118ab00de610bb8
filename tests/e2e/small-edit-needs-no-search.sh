#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
edit hot.c 's/spare = 0/spare = 1/'
make
tune_wins --evaluations 4 -- ./app
answer 'evaluations == 1'
make
takes "$TUNED" ./app
tune --evaluations 4 -- ./app
answer 'evaluations > 1'
