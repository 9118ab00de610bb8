#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"
. "$(dirname "$0")/support/slurm.sh"

make_corpus only
sbatch --hold --job-name yours --output /dev/null --wrap true
train=(clang-tune train corpus --executor slurm --budget 3s --constraint first)

"${train[@]}" &
eventually has_job_on n1
kill -INT $!
wait $! || equal $? 130
eventually queue_is yours
[ ! -e base.json ] || fail "a cancelled task counted"

eventually idle_nodes_are n1 n2
before=$(jobs_so_far)
"${train[@]}" &
eventually has_job_on n1
kill -KILL $!
exits 0 "${train[@]}" --json
has 'picking up' "$err"
answer "len(programs) == 1"
# One search, and its reactions if it gained.
answer "$(($(jobs_so_far) - before)) == 1 + bool(programs[0]['sequences'])"
queue_is yours
