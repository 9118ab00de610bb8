#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_wins --evaluations 2 -- ./app across
for strategy in random best10; do
  tune_wins --strategy $strategy --evaluations 1 -- ./app across
  make
  takes "$MERGED" ./app across
done
