#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune_rejects 'no tuning to update' --update -- ./app
exits 2 clang-tune tune --update --verify -- ./app
build_tuned across
git init -q -b main
commit ./*.[ch] Makefile .clang-tune
tune --update -- ./app across
answer 'updated == []'
equal "$(git status --short .clang-tune)" ''

edit helper.c 's/5 + 3/7 + 33/'
make
tune_rejects 'refused as wrong-output' --update -- sh -c './app across && ./app write'
tune --update -- ./app across
answer "updated == ['helper.c'] and 'speedup' not in globals()"
equal "$(git diff --name-only .clang-tune | xargs)" '.clang-tune/profiles/helper.c.jsonl .clang-tune/sources.txt'
(($(git diff .clang-tune | grep -c '^+[^+]') <= 5))
make
make_is_idle
takes "$MERGED" ./app across
exits 0 clang-tune status --check
state_is hot.c tuned 'gained 4.00x'
