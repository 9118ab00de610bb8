#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
before=$(snapshot)
mkfifo "$tmp/waiting"
for signal in INT KILL; do
  # The first candidate's check waits, and so the signal comes while an unverified build is in use.
  clang-tune tune --check "./app | grep -x 'time: $PLAIN' || { echo >'$tmp/waiting'; sleep 1000; }" \
    -- ./app &
  read -r <"$tmp/waiting"
  kill "-$signal" $!
  status=0
  wait $! || status=$?
  equal "$status" $((128 + $(kill -l "$signal")))
  cd "$tmp"
  eventually nothing_runs_in "$tmp/project"
  cd project
  equal "$(snapshot)" "$before"
  equal "$(ls "$TMPDIR")" ''
done
tune_wins -- ./app
