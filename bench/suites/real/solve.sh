#!/bin/sh
# usage: solve.sh FORMULA
# Prints minisat's search counts and answer. It exits with 10 for satisfiable and 20 for not.
set -eu
status=0
build/release/bin/minisat "$1" answer >messages || status=$?
[ "$status" -eq 10 ] || [ "$status" -eq 20 ]
awk '/^(restarts|conflicts|decisions|propagations) / { print $1, $3 }' messages
rm messages
cat answer
