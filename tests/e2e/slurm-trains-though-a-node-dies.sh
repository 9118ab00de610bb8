#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"
. "$(dirname "$0")/support/slurm.sh"

descendants() {
  local child
  for child in $(pgrep -P "$1"); do echo "$child" && descendants "$child"; done
}

make_corpus first second
clang-tune train corpus --executor slurm --budget 3s --candidates 6 --json >"$out" 2>"$err" &
driver=$!
eventually has_job_on n2
# Its daemon and its task end at once, and the controller learns of it as after a time-out.
# shellcheck disable=SC2016
eventually eval 'task=$(SLURMD_NODENAME=n2 scontrol listpids 2>/dev/null | awk "NR > 1 { print \$1 }"); [ -n "$task" ]'
# shellcheck disable=SC2046,SC2086,SC2154
kill -KILL "${daemons[n2]}" $task $(for id in $task; do descendants "$id"; done) 2>/dev/null || true
scontrol update nodename=n2 state=down reason=died
wait "$driver"
has 'lost, and is submitted again' "$err"
answer "sorted(p['name'] for p in programs) == ['first', 'second']"
answer "all(p['evaluations'] >= 6 and 'L1_DCM' in p['features'] for p in programs)"
