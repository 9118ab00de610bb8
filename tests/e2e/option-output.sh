#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_rejects 'absent.txt is not a file' --output absent.txt -- ./app
tune_refuses wrong-output --output written.txt -- ./app write
