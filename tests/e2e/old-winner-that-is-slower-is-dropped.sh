#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
tune -- sh -c "./app | sed -e 's/time: 100/time: 40/'"
answer 'not accepted'
has 'earlier tuning is dropped' "$err"
make
takes "$PLAIN" ./app
