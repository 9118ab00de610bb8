#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
add_choices inline-call-penalty=300
edit hot.c 's/spare = 0/spare = 1/'
make -B CFLAGS='-O3 -fPIC'
takes "$PLAIN" ./app
tune_wins -- ./app
answer "'300' in str(units[0]['recipe'])"
