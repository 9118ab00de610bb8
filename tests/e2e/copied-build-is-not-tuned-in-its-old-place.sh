#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
cp -a "$tmp/project" "$tmp/copy"
cd "$tmp/copy"
before=$(cd ../project && snapshot)
tune_rejects 'build again' -- ./app
equal "$(cd ../project && snapshot)" "$before"
make -W main.c
tune_rejects 'copied from' -- ./app
make -B
build_tuned
takes "$TUNED" ./app
equal "$(cd ../project && snapshot)" "$before"

mv "$tmp/project" "$tmp/moved"
cd "$tmp/moved"
tune_rejects 'build again' -- ./app
