#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_refuses too-slow -- ./app hang
