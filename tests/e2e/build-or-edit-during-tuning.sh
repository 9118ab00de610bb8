#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# during COMMAND...: runs while the first candidate waits in its check.
during() {
  rm -f "$tmp/go"
  clang-tune tune --check "./app | grep -x 'time: $PLAIN' || [ -e '$tmp/go' ] ||
    { echo >'$tmp/waiting'; until [ -e '$tmp/go' ]; do sleep 0.02; done; }" -- ./app 2>"$err" &
  read -r <"$tmp/waiting"
  "$@"
  touch "$tmp/go"
  status=0
  wait $! || status=$?
}
change_and_build() { edit helper.c 's/i < 8/i < 9/' && make; }

make
mkfifo "$tmp/waiting"
during change_and_build
equal "$status" 1
has 'helper.o was changed during the tuning' "$err"
during edit hot.c 's/\* 31/* 33/'
equal "$status" 1
has 'hot.c is no longer what was profiled' "$err"
[ ! -e .clang-tune ] || fail "a cache was made"
edit hot.c 's/\* 33/* 31/'
make
during make -B
equal "$status" 0
make
takes "$TUNED" ./app
