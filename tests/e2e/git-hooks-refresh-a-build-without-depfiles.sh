#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

git init -q -b plain
commit .
git checkout -q -b tuned
build_tuned
commit .clang-tune
eval "$(sed -n '/^for hook in/,/^done/p' "$TEST_SOURCE_DIR/docs/builds.md")"

git checkout -q plain
make
takes "$PLAIN" ./app
git merge -q tuned
make
takes "$TUNED" ./app
make_is_idle
