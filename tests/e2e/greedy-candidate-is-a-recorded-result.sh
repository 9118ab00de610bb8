#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_refuses wrong-output -- ./app flood
has 'wrote more than' "$err"
# The baseline waits, so that the candidate's memory runs out before its time.
tune_refuses out-of-memory -- sh -c './app eat && sleep 0.3'
