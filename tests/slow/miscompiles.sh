#!/usr/bin/env bash
# Runs Csmith's programs, and the training corpus on an input that it was not profiled on, through
# random recipes. Results are kept in $RESULTS, so that a run resumes.
results=$(realpath -m "${RESULTS:-$TEST_BUILD_DIR/miscompiles}")
. "$(dirname "$0")/../e2e/support/common.sh"
mkdir -p "$results"

# try NAME RECIPES OTHER-COMMAND COMPILER-ARGUMENTS...
try() {
  # Csmith does not promise that its programs end, and an optimiser may drop an endless loop.
  "${@:4}" -O0 -w -lm -o program
  if timeout 2 ./program >/dev/null; then
    "${@:4}" -O3 -w -lm -o program
    "$TEST_BUILD_DIR/lib/clang-tune/study" miscompiles "$2" "$(cksum <<<"$1" | cut -d' ' -f1)" "$3" \
      20 '' ./program 2>"$err" || fail "$1: $(tail -n 1 "$err")"
  fi >"$out"
  mv "$out" "$results/$1"
}

for source in "$TEST_SOURCE_DIR"/kb/corpus/*.c*; do
  compiler=(clang-tune)
  [[ $source == *.c ]] || compiler=(clang-tune++ -std=c++23)
  [ -e "$results/${source##*/}" ] || try "${source##*/}" 10 './program 2' "${compiler[@]}" "$source"
done

pairs() { cat "$results"/* | awk '/^pairs/ { sum += $2 } END { print sum }'; }
for ((seed = 1; $(pairs) < ${PAIRS:-5000}; seed++)); do
  [ ! -e "$results/csmith-$seed" ] || continue
  csmith --seed "$seed" --max-funcs 4 --max-block-depth 4 --no-argc -o random.c
  # Many are nearly empty, and a few take seconds to compile.
  bytes=$(wc -c <random.c)
  ((bytes > 12000 && bytes < 30000)) || continue
  try "csmith-$seed" 48 ./program clang-tune -I/usr/include/csmith random.c
done
echo "$(pairs) pairs"
! grep -v '^pairs' "$results"/* || fail "a recipe gave wrong code"
