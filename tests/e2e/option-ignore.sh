#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_refuses wrong-output -- ./app chatter
tune_wins --ignore '^note.*\n' -- ./app chatter
