#!/bin/sh
# usage: script.sh SEED ROUNDS
exec ./duk "var seed = $1, rounds = $2; $(cat "$(dirname "$0")/mix.js")"
