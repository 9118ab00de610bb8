#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# Each moment gets one of: Ctrl-C; SIGKILL of clang-tune, of its driver, or of both.
RANDOM=${SEED:-1}
seq 20000 >data.txt
workload=(sh -c 'sed -i s/1/2/ data.txt; echo more >>data.txt; mkdir made; echo >made/log; ./app across')
make
cp app "$tmp/plain"
yours() { cksum ./*.[ch] data.txt Makefile && ls; }
before=$(yours)
start=${EPOCHREALTIME/./}
tune_wins --evaluations 3 --apply -- "${workload[@]}"
span=$(((${EPOCHREALTIME/./} - start) / 1000))
finished=0

for moment in $(seq "${MOMENTS:-8}"); do
  exits 0 clang-tune clean
  make -s
  clang-tune tune --evaluations 3 --apply -- "${workload[@]}" >/dev/null 2>"$err" &
  sleep "$((RANDOM * span / 32768 + 5))e-3"
  driver=$(cat "/proc/$!/task/$!/children" 2>/dev/null) || true
  # shellcheck disable=SC2086
  case $((moment % 4)) in
  0) kill -INT $! ;;
  1) kill -KILL $! ;;
  2) kill -KILL $driver ;;
  3) kill -KILL $driver $! ;;
  esac || true
  wait $! && finished=$((finished + 1))
  cd "$tmp"
  eventually nothing_runs_in "$tmp/project"
  cd project
  equal "$(yours)" "$before"
  # With both killed, the next tuning removes their scratch folder.
  [ $((moment % 4)) != 3 ] || exits 1 clang-tune tune -- false
  equal "$(find "$TMPDIR" -name owner.lock)" ''
  cmp -s app "$tmp/plain" || [ -n "$(find .clang-tune -name '*.json')" ] || fail "unverified code"
  make -s
  exits 0 clang-tune status
  lacks 'damaged|changed after|stale|carried' "$out"
  exits 0 ./app across
  has 'result: 6460077' "$out"
done
tune_wins -- "${workload[@]}"
echo "$finished tunings ended before their signal"
