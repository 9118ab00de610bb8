# shellcheck shell=bash
# Starts a test in a private copy of support/program. To run one by hand:
#   TEST_BUILD_DIR=$PWD/build bash tests/e2e/NAME.sh
set -euo pipefail

support=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export TEST_SOURCE_DIR=$support/../../..
export TEST_CLANG=${TEST_CLANG:-/usr/lib/llvm-22/bin/clang}
tmp=$(realpath "$(mktemp -d)")
trap 'chmod -R u+w "$tmp"; rm -rf "$tmp"' EXIT

unset "${!CLANG_TUNE_@}" MAKEFLAGS MAKELEVEL CFLAGS CXXFLAGS CPPFLAGS LDFLAGS NO_COLOR
unset CMAKE_GENERATOR CMAKE_BUILD_TYPE CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER
export HOME=$tmp/home XDG_CACHE_HOME=$tmp/state TMPDIR=$tmp/scratch LC_ALL=C
export PATH=${TEST_BUILD_DIR:?name the build folder}/bin:$PATH CC=clang-tune CXX=clang-tune++
mkdir "$HOME" "$TMPDIR"
out=$tmp/stdout err=$tmp/stderr

# What the program prints as its time.
export PLAIN=100 TUNED=50 MERGED=25

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

copy_program() { cp -r "$support/program" "$1"; }
clang() { "$TEST_CLANG" "$@"; }

# exits STATUS COMMAND...: keeps the streams in $out and $err.
exits() {
  local status=0
  "${@:2}" >"$out" 2>"$err" || status=$?
  tail -n 30 "$out" "$err"
  [ "$status" = "$1" ] || fail "${*:2} gave status $status, not $1"
}

equal() { [ "$1" = "$2" ] || fail "got '$1', not '$2'"; }
has() { grep -qE -- "$1" "$2" || fail "no '$1' in $2"; }
lacks() { ! grep -E -- "$1" "$2" || fail "'$1' is in $2"; }

# answer EXPRESSION: the Python expression holds, with the keys of the JSON in $out as its names.
answer() {
  python3 -c 'import json, sys; sys.exit(not eval(sys.argv[1], json.load(sys.stdin)))' "$1" <"$out" ||
    fail "$1"
}

# The first candidate uses the profile and merges the hot units, which is all that the program
# rewards. The budget is only a limit.
export CLANG_TUNE_BUDGET=120s CLANG_TUNE_EVALUATIONS=1 CLANG_TUNE_METRIC='time: (\d+)'

tune() { exits 0 clang-tune tune --json "$@"; }

tune_wins() {
  tune "$@"
  answer accepted
}

# tune_refuses KIND ARGUMENTS...: the faster candidate is recorded as that and is not cached.
tune_refuses() {
  tune "${@:2}"
  answer "not accepted and refused.get('$1')"
  [ ! -e .clang-tune ] || fail "a cache was made"
}

# tune_rejects MESSAGE ARGUMENTS...: bad input gets one message and changes nothing.
tune_rejects() {
  local before
  before=$(snapshot)
  exits 1 clang-tune tune "${@:2}"
  equal "$(grep -c error: "$err")" 1
  has "$1" "$err"
  equal "$(snapshot)" "$before"
}

# build_tuned [ARGUMENT]: make, tune, make.
build_tuned() {
  make
  tune_wins -- ./app "$@"
  make
}

# The Makefile's `app` gets a recipe for one unit and then for two merged, each with one `make`.
tunes_through_make() {
  build_tuned
  takes "$TUNED" ./app
  make_is_idle
  tune_wins --evaluations 2 -- ./app across
  make
  takes "$MERGED" ./app across
  make_is_idle
}

# takes TIME COMMAND...: the program gives the right result, and says that it took this long.
takes() { equal "$("${@:2}")" "result: 6460077"$'\n'"time: $1"; }

# state_is SOURCE STATE [REASON]
state_is() {
  exits 0 clang-tune status --json
  answer "{(u['state'], '${3:-}' in u['reason']) for u in units if u['source'] == '$1'} == {('$2', True)}"
}

# hot_units_are SOURCE...: in the last answer of `tune`, sorted.
hot_units_are() { answer "sorted(u['source'] for u in units) == '$*'.split()"; }

make_is_idle() { make -q "$@" || fail "make has work left"; }

ninja_is_idle() {
  exits 0 ninja -d explain "$@"
  has 'no work to do' "$out"
}

# The name, mode, time and content of each file below the working directory.
snapshot() { find . -type f -printf '%p %m %T@ ' -exec cksum {} \; | sort; }

# edit FILE SED-SCRIPT: also dates it after every earlier file, however coarse the clock.
edit() {
  touch "$tmp/before-edit"
  sed -i "$2" "$1"
  until [ "$1" -nt "$tmp/before-edit" ]; do touch "$1"; done
}

# edit_tuning SED-SCRIPT: changes the tuning of hot.c, and takes its seal off.
edit_tuning() { edit .clang-tune/units/hot.c.json "/\"seal\"/d; $1"; }

# add_choices CHOICE...: to the recipes of hot.c.
add_choices() { edit_tuning "s/\"recipe\": \[$/&$(printf '"%s",' "$@")/"; }

commit() {
  git add "$@"
  git -c user.name=Test -c user.email=test@example.org commit -qm Change
}

# like_clang ARGUMENTS...: the call has clang's status and streams, and makes files of the same
# names. Ours stay in place, and clang's are in $theirs. Set `plus=++` for the C++ driver.
theirs=$tmp/theirs
like_clang() {
  local status=0 here=$PWD
  rm -rf "$theirs"
  cp -a . "$tmp/saved"
  "$TEST_CLANG${plus:-}" "$@" <"${input:-/dev/null}" >"$out.clang" 2>"$err.clang" || status=$?
  mv "$here" "$theirs"
  mv "$tmp/saved" "$here"
  cd "$here"
  exits "$status" "clang-tune${plus:-}" "$@" <"${input:-/dev/null}"
  diff "$out.clang" "$out"
  diff "$err.clang" "$err"
  diff <(cd "$theirs" && find . | sort) <(find . | sort)
}

# As like_clang, and every file is byte for byte clang's.
same_as_clang() {
  like_clang "$@"
  diff -r "$theirs" .
}

# links_to TIME OBJECT: tells whether a recipe was applied to this object of hot.c.
links_to() {
  clang -O3 main.c helper.c "${@:2}" -o "$tmp/linked"
  takes "$1" "$tmp/linked"
}

# make_corpus NAME...: a folder `corpus` of training programs.
make_corpus() {
  mkdir corpus
  for name in "$@"; do
    printf '#include "../%s.c"\n' hot helper >"corpus/$name.c"
    printf '%s\n' '#include <stdio.h>' 'int main(void) { printf("%u\n", work(0).result); }' >>"corpus/$name.c"
  done
}

# eventually COMMAND...: the limit is only there to end a failing test.
eventually() {
  for _ in $(seq 1200); do
    if "$@"; then return; fi
    sleep 0.05
  done
  fail "never true: $*"
}

# nothing_runs_in FOLDER: no process has its working directory there.
nothing_runs_in() { [ -z "$(cd / && find /proc/[0-9]*/cwd -maxdepth 0 -lname "$1*" 2>/dev/null)" ]; }

# Root ignores file modes unless it gives up the right to.
obeying_modes() {
  if [ "$EUID" = 0 ]; then
    setpriv --bounding-set -dac_override --inh-caps -dac_override "$@"
  else
    "$@"
  fi
}

copy_program "$tmp/project"
cd "$tmp/project"
