#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_wins -- sh -c './app; echo "process $$"'
answer masked
has 'not compared' "$err"
