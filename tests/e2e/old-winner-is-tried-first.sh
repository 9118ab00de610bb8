#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
edit_tuning 's/"recipe": \[/&{"set":"inline-call-penalty","to":"300"},/'
edit hot.c 's/spare = 0/spare = 1/'
make
takes "$PLAIN" ./app
tune_wins -- ./app
answer "'300' in str(units[0]['recipe'])"
