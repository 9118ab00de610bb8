#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

on_terminal() { TERM=xterm script -qec "$*" /dev/null >"$out"; }
make
on_terminal clang-tune tune -- ./app
has 'best so far' "$out"
on_terminal clang-tune tune --quiet -- ./app
lacks 'best so far' "$out"
on_terminal clang-tune status
has $'\033\\[32mtuned' "$out"
NO_COLOR=1 on_terminal clang-tune status
lacks $'\033' "$out"

exits 2 clang-tune tune --bugdet 1s -- ./app
has "nearest is '--budget'" "$err"
exits 1 clang-tune stauts
has 'did you mean .clang-tune status' "$err"
same_as_clang missing

share=$TEST_BUILD_DIR/share
exits 0 groff -man -ww -Tascii -P -cbou "$share/man/man1/clang-tune.1"
equal "$(cat "$err")" ''
has '^ +--budget TIME' "$out"
# shellcheck disable=SC2016
equal "$(bash -c '. "$0"; COMP_WORDS=(clang-tune tune --bu) COMP_CWORD=2; _clang_tune; echo $COMPREPLY' \
  "$share/bash-completion/completions/clang-tune")" --budget
# shellcheck disable=SC2016
zsh -fc 'compadd() { print -l -- $@ }; words=(clang-tune status --c) CURRENT=3 PREFIX=--c; f() { . $1 }; f $0' \
  "$share/zsh/vendor-completions/_clang-tune" >"$out"
has '^--check$' "$out"
