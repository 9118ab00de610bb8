#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
for flag in -fsanitize=address --coverage -fprofile-generate; do
  same_as_clang -O3 "$flag" -c hot.c
  state_is hot.c plain sanitizer
done
