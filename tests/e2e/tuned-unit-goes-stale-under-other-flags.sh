#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
same_as_clang -O3 -mllvm -inline-threshold=10 -c hot.c
state_is hot.c stale flags
