#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_refuses crashed -- ./app crash
