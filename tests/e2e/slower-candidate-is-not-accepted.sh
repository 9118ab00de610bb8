#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

edit main.c 's/100 >>/100 <</'
make
before=$(snapshot)
tune -- ./app
answer 'not accepted and speedup == 1 and evaluations == 1'
equal "$(snapshot)" "$before"
