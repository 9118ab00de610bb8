#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_wins --prepare 'echo >input' -- sh -c 'rm input && ./app'
tune_rejects '--prepare' --prepare false -- ./app
