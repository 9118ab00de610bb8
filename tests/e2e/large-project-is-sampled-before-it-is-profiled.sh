#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for index in $(seq 60); do
  echo "static int step(void) { return $index; } int (*cold$index)(void) = step;" >"cold$index.c"
done
# shellcheck disable=SC2016
sed -i 's/^app: .*/& $(patsubst %.c,%.o,$(wildcard cold*.c))/' Makefile
make -j2
# A cold unit is not compiled again, so it does not matter that it no longer could be.
echo '#error' >broken.h
for file in cold*.c; do
  echo '#include "broken.h"' >>"$file"
  touch -r Makefile "$file"
done
tune_wins --budget 6s -- ./app
hot_units_are hot.c
