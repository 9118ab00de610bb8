#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo 'const char *version(void) { return "built " __DATE__ " at " __TIME__; }' >>hot.c
build_tuned
SOURCE_DATE_EPOCH=1 make -B
exits 0 clang-tune status --check

for flags in -O2 '-O3 -fno-omit-frame-pointer' \
  '-O3 -D_FORTIFY_SOURCE=3 -fstack-protector-strong -fstack-clash-protection -fcf-protection'; do
  make -B CFLAGS="$flags"
  takes "$TUNED" ./app
  state_is hot.c carried 'its flags changed after it was tuned; 100%'
done

edit .clang-tune/profiles/hot.c.jsonl 's/"compiler":"[^"]*"/"compiler":"another"/'
make -B
takes "$TUNED" ./app
state_is hot.c carried 'another build of clang'
