#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_rejects 'too long to confirm a gain.*--budget [0-9]+s' --budget 5s -- sh -c 'sleep 0.5; ./app'
