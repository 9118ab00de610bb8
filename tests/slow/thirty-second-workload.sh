#!/usr/bin/env bash
. "$(dirname "$0")/../e2e/support/common.sh"

make
tune_rejects 'raise --budget' --budget 60s -- sh -c 'sleep 30; ./app'
tune_wins --budget 12m -- sh -c 'sleep 30; ./app'
answer 'seconds < 720'
make
takes "$TUNED" ./app
