#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
echo mine >written.txt
before=$(snapshot)
tune_refuses wrong-output -- ./app write
has written.txt "$err"
equal "$(snapshot)" "$before"
# The same candidate wins where it writes nothing.
tune_wins -- ./app
