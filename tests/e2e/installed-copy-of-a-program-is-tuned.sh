#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
install -D app bin/app
tune_wins -- bin/app
make
takes "$TUNED" ./app
