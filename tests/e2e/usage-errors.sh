#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for words in tune 'tune ./app' 'tune --nonsense -- ./app' 'tune --budget soon -- ./app' \
  'tune --evaluations 0 -- ./app' 'tune --strategy luck -- ./app' 'status extra' 'clean -- extra' \
  train 'help nonsense'; do
  read -ra arguments <<<"$words"
  exits 2 clang-tune "${arguments[0]}" --json "${arguments[@]:1}"
  answer "'clang-tune help' in error"
done
