#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_rejects '--check fails on the untuned' --check false -- ./app
tune_refuses check-failed --check "./app | grep -x 'time: $PLAIN'" -- ./app
tune_wins --check './app | grep result' -- sh -c './app | grep time'
