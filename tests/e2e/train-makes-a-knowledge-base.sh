#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make_corpus first second
exits 0 clang-tune train corpus -o base.json --budget 4s --candidates 12
exits 0 clang-tune kb --json base.json
answer "[p['name'] for p in programs if 'sequences' in p] == ['first', 'second']"
answer "all(p['evaluations'] >= 12 and 'L1_DCM' in p['features'] for p in programs)"

cp base.json "$tmp/trained"
exits 0 clang-tune train corpus -o base.json
cmp base.json "$tmp/trained"
exits 1 clang-tune kb hot.c

mv corpus/first.c corpus/third.c
exits 0 clang-tune train corpus -o base.json --budget 3s --space paper --json
answer "[p['name'] for p in programs if p['evaluations']] == ['first', 'second', 'third']"
