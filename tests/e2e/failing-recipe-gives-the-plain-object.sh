#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
edit .clang-tune/profiles/hot.c.jsonl 's/"work",{"counts":\[/&1,2,3,/; s/"seal":"[^"]*"/"seal":""/'
same_as_clang -O3 -c hot.c
state_is hot.c plain 'recipe failed'
