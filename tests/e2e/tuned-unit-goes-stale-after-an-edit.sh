#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
echo 'int added(void) { return 1; }' >"$tmp/added"
edit hot.c "\$r $tmp/added"
state_is hot.c stale 'hot.c was edited'
same_as_clang -O3 -c hot.c
state_is hot.c stale 'code changed'
