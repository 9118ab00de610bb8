#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
edit_tuning 's/"work":\[/&1,2,3,/'
same_as_clang -O3 -c hot.c
state_is hot.c plain 'recipe failed'
