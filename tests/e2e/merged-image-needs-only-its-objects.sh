#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
cp -r . "$tmp/other folder"
mkdir -m 555 "$tmp/read-only"
elsewhere() { obeying_modes env -u XDG_CACHE_HOME HOME="$tmp/read-only" "$@"; }

cd "$tmp/other folder"
for name in main hot helper; do elsewhere clang-tune -O3 -c "$PWD/$name.c"; done
cmp hot.o "$tmp/project/hot.o"
rm -r ./*.c .clang-tune app
elsewhere clang-tune -O3 -o app main.o hot.o helper.o
cmp app "$tmp/project/app"
takes "$MERGED" ./app across

# An object that a tool has rewritten is linked as it is.
objcopy --add-symbol added=1 helper.o
clang-tune -O3 -o app main.o hot.o helper.o
has ' added$' <(nm app)
takes "$TUNED" ./app across
objcopy --add-symbol another=1 hot.o
same_as_clang -O3 -o app main.o hot.o helper.o
takes "$TUNED" ./app across
