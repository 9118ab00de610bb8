#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
takes "$MERGED" ./app across
state_is hot.c tuned 'merged into app'
edit helper.c 's/5 + 3/7 + 3/'
make
takes "$TUNED" ./app across
state_is hot.c tuned 'by itself'
state_is helper.c stale
