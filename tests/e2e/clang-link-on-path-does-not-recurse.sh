#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

mkdir "$tmp/links"
ln -s "$(command -v clang-tune)" "$tmp/links/clang"
export PATH=$tmp/links:$PATH CC=clang
build_tuned
takes "$TUNED" ./app
