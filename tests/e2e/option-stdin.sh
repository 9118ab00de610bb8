#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
echo across >mode
tune_wins --stdin mode -- xargs ./app
hot_units_are helper.c hot.c
