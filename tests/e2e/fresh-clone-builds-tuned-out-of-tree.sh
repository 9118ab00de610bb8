#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

mkdir src
mv ./*.* src
git init -q
cmake -G Ninja -S src -B build
ninja -C build
tune_wins -- build/app across
commit src .clang-tune
! grep -rF "$tmp" .clang-tune || fail "the cache holds an absolute path"

export HOME=$tmp/colleague XDG_CACHE_HOME=$tmp/colleague/state
git clone -q . "$tmp/clone"
cd "$tmp/clone"
state_is src/hot.c tuned
cmake -S src -B "$tmp/elsewhere"
make -C "$tmp/elsewhere"
takes "$MERGED" "$tmp/elsewhere/app" across
