#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

kept=$XDG_CACHE_HOME/clang-tune/merged
kept_objects() { find "$kept" -name 'llvmcache-*' -printf '%f %i\n' | sort; }
relinks_the_same() {
  rm app
  make
  cmp app "$tmp/first"
}

make
tune_wins -- ./app across
by_tune=$(kept_objects)
equal "$(wc -l <<<"$by_tune")" 2
make
takes "$MERGED" ./app across
equal "$(kept_objects)" "$by_tune"
cp app "$tmp/first"

truncate -s 100 "$kept"/llvmcache-*
relinks_the_same
rm -r "$kept"
relinks_the_same
touch "$kept.blocked" && rm -r "$kept" && mv "$kept.blocked" "$kept"
relinks_the_same
rm "$kept"

# The digest leaves debug info out, but the object has it. Nothing of hot.c is in the other module.
make -B CFLAGS='-O3 -g'
edit hot.c '1i // One more line.'
make CFLAGS='-O3 -g'
takes "$MERGED" ./app across
equal "$(kept_objects | wc -l)" 3
