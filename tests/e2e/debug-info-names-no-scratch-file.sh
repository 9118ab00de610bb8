#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for flags in '-O3 -g -gsplit-dwarf' '-O3 -g'; do
  make -B CFLAGS="$flags"
  tune_wins --evaluations 2 -- ./app across
  make CFLAGS="$flags"
  takes "$([ "$flags" = '-O3 -g' ] && echo "$MERGED" || echo "$TUNED")" ./app across
  strings app ./*.o ./*.dwo >"$out"
  lacks "$TMPDIR|/proc/" "$out"
  readelf --debug-dump=decodedline app >"$out"
  has '^hot\.c +[0-9]+' "$out"
done
