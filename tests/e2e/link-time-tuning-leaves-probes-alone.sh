#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

export CLANG_TUNE_RUN=./app
echo 'int main(void) { return 0; }' >conftest.c
same_as_clang -O3 conftest.c -o conftest
