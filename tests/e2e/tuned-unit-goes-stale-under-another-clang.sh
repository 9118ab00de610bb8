#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
edit_tuning 's/"compiler": "[^"]*"/"compiler": "another"/'
same_as_clang -O3 -c hot.c
state_is hot.c stale 'another build of clang'
