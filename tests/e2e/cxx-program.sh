#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for source in main hot helper; do mv "$source.c" "$source.cpp"; done
echo 'int *allocated = new int;' >>main.cpp
build() { make CC=clang-tune++ CXXFLAGS=-O3; }
build
tune_wins -- ./app across
build
takes "$MERGED" ./app across
