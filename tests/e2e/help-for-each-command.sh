#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

clang-tune help >overview
for command in tune status explain report refresh clean doctor train kb; do
  has "^  $command " overview
  exits 0 clang-tune help "$command"
  has "^Usage: clang-tune $command" "$out"
  clang-tune "$command" --help | cmp - "$out"
  exits 0 clang-tune help --json "$command"
  answer "help.startswith('Usage: clang-tune $command')"
done
