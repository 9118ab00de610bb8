#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
file=.clang-tune/units/hot.c.json
cp "$file" "$tmp/good"

# refused SED-SCRIPT REASON
refused() {
  cp "$tmp/good" "$file"
  edit "$file" "$1"
  make -B
  takes "$PLAIN" ./app
  state_is hot.c plain "$2"
  exits 1 clang-tune status --check
  tune_rejects "$2" -- ./app
}
refused 's/"recipe": \[/&"lsr=off",/' 'an edit or a merge'
refused 's/"recipe": \[/&"-fplugin=evil.so=on",/' damaged
refused 's/^ *"low".*/<<<<<<< HEAD\n&\n=======\n&\n>>>>>>> theirs/' 'conflict markers'
refused 's/"format": 2/"format": 3/' 'upgrade clang-tune'
