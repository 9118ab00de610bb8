#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
edit program.h 's/20000/20001/'
state_is hot.c stale 'program.h was edited'
same_as_clang -O3 -c hot.c
