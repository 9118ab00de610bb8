#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
tune -- ./app write
answer 'not accepted'
make
takes "$PLAIN" ./app
