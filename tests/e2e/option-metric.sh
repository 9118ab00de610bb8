#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_rejects 'matches no time' --metric 'seconds: (\d+)' -- ./app
tune_wins -- sh -c "./app; echo 'time: $TUNED' >&2"
answer "abs(speedup - ($PLAIN + $TUNED) / ($TUNED + $TUNED)) < 0.01"
