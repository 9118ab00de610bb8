#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo '#define SPARE 0' >spare.h
edit program.h '1i #include "spare.h"'
edit hot.c 's/spare = 0/spare = SPARE/'
build_tuned across
git init -q -b main
git config user.name Test
git config user.email test@example.org
commit ./*.[ch] Makefile .clang-tune

# update_on BRANCH FILE SED-SCRIPT
update_on() {
  git checkout -qb "$1" main
  edit "$2" "$3"
  make -B
  tune --update -- ./app across
  commit "$2" .clang-tune
}

# Other sources change other files of the cache, whatever tool merges them.
update_on first hot.c 's/^struct Work work/int added(void) { return 1; }\n&/'
update_on second helper.c 's/5 + 3/7 + 33/'
echo '* merge=text' >.git/info/attributes
git merge --no-edit first
rm .git/info/attributes
make -B
takes "$MERGED" ./app across
exits 0 clang-tune status --check

# Two headers of one unit give code that neither branch verified.
update_on third spare.h 's/0/1/'
update_on fourth program.h 's/^struct Work {/int declared(void);\nconst int __attribute__((weak)) added = 1;\n&/'
git merge --no-edit third
make -B
takes "$MERGED" ./app across
state_is hot.c carried
tune --update -- ./app across
make
exits 0 clang-tune status --check
