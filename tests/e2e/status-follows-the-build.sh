#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

exits 0 clang-tune status --json
answer 'units == []'
make
state_is hot.c plain 'no tuning'
tune_wins -- ./app
state_is hot.c tuned 'next build'
make
exits 0 clang-tune status
has '^hot.c +tuned +2.00x .* for the program$' "$out"
has '^main.c +plain' "$out"
edit .clang-tune/units/hot.c.json 's/"cpu": "[^"]*"/"cpu": "another"/'
state_is hot.c tuned 'measured on another'
