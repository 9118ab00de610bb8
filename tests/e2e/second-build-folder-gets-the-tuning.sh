#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for folder in first second; do
  cmake -G Ninja -B "$folder"
  ninja -C "$folder"
done
tune_wins -- first/app
ninja -C second
takes "$TUNED" second/app
