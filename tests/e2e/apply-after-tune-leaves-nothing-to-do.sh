#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_wins -- ./app
tune_wins --apply -- ./app
takes "$TUNED" ./app
make
takes "$TUNED" ./app
make_is_idle
