#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune --strategy random --seed 7 --evaluations 3 -- ./app
answer 'evaluations == 3'
tune --strategy hybrid --evaluations 2 -- ./app
answer 'evaluations <= 2'
