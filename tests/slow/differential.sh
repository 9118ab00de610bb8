#!/usr/bin/env bash
# Runs the differential test until it has checked $PAIRS pairs and every entry. Results are kept in
# $RESULTS, so that a run resumes and several runs share the work.
results=$(realpath -m "${RESULTS:-$TEST_BUILD_DIR/differential}")
. "$(dirname "$0")/../e2e/support/common.sh"
mkdir -p "$results"

byEntry() { find "$results" -type f -exec cat {} + | awk '/^pairs / { sum[$2] += $3 } END { for (entry in sum) print entry, sum[entry] }'; }
pairs() { byEntry | awk '{ sum += $2 } END { print sum + 0 }'; }
unchecked() { byEntry | awk '$2 == 0 { print $1 }'; }

for ((seed = 1; seed <= 3000; seed++)); do
  (set -o noclobber && : >"$results/$seed") 2>/dev/null || continue
  FIRST_SEED=$seed SEEDS=1 "$TEST_BUILD_DIR/tests/test-passes" '--source-file=*/differential/*' >"$results/$seed" || true
  if (($(pairs) >= ${PAIRS:-20000})) && [ -z "$(unchecked)" ]; then break; fi
done
echo "$(pairs) pairs"
[ -z "$(unchecked)" ] || fail "no pair for $(unchecked)"
! grep -r 'ERROR' "$results" || fail "a choice gave wrong code"
