#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

printf '%s\n' 'CFLAGS += -MMD' '-include *.d' >>Makefile
git init -q -b plain
commit .
git clone -q . "$tmp/colleague"
make -C "$tmp/colleague"
make_is_idle -C "$tmp/colleague"
git checkout -q -b tuned
build_tuned across
commit .clang-tune

cd "$tmp/colleague"
exits 1 clang-tune status --check
git pull -q --ff-only origin tuned
exits 1 clang-tune status --check
make
takes "$MERGED" ./app across
make_is_idle
exits 0 clang-tune status --check

git checkout -q HEAD~
make
takes "$PLAIN" ./app across
make_is_idle
git checkout -q -
make
takes "$MERGED" ./app across
