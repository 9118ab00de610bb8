#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
original=$(cat hot.c)
build() { make -B CC=clang-tune -f <(sed "s/hot.o/$1/" Makefile); }

# To a renamed file.
mv hot.c warm.c
build warm.o
takes "$MERGED" ./app across
state_is warm.c carried 'tuned in another unit'
answer 'verifiedShare == 1'
state_is hot.c stale 'the source is gone'
rm warm.c

# To another member.
sed '/^struct Work work/,$d' <<<"$original" >hot.c
cp helper.c "$tmp"
{ echo 'int step(unsigned *, unsigned);' && sed -n '/^struct Work work/,$p' <<<"$original"; } >>helper.c
build hot.o
takes "$MERGED" ./app across
state_is main.c plain
answer 'verifiedShare == 1'
cp "$tmp/helper.c" .

# A function that is new, in a file that is new, is inlined too.
echo "$original" >hot.c
echo 'int known(int constant) { return __builtin_constant_p(constant); }' >new.c
edit hot.c 's/help(&spare, 1)/known(1) * &/; 1a int known(int);'
build 'hot.o new.o'
takes "$MERGED" ./app across
tune --update -- ./app across
build 'hot.o new.o'
takes "$MERGED" ./app across
exits 0 clang-tune status --check
