#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# Once `help` is inlined nothing refers to helper.o, and hot.o refers to cold.o, which comes first.
echo 'int calls;' >cold.c
edit helper.c 's/^int help.*/extern int calls;\n&\n  calls++;/'
echo 'int unused;' >unused.c
for name in cold helper hot unused; do
  printf '#include <stdio.h>\n__attribute__((constructor)) static void %s(void) { puts("%s"); }\n' \
    "start_$name" $name >>$name.c
done
build() {
  "$1" -O3 -c ./*.c
  ar rcs libwork.a unused.o cold.o helper.o hot.o
  "$1" main.o -L. -lwork "${@:2}" -o app
}
build clang-tune
tune_wins -- ./app across
for linker in bfd gold lld mold; do
  build clang -fuse-ld=$linker
  expected=$(./app across | sed "s/time: .*/time: $MERGED/")
  build clang-tune -fuse-ld=$linker
  equal "$(./app across)" "$expected"
done
