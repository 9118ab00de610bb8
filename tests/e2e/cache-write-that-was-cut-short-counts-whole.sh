#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
python3 - <<'PY'
import json
change = {"kind": "units", "name": "hot.c.json", "text": open(".clang-tune/units/hot.c.json").read()}
json.dump({"format": 2, "items": [change]}, open(".clang-tune/pending.json", "w"))
PY
mv .clang-tune/units/hot.c.json .clang-tune/units/hot.c.json.unfinished-123456
make -B
takes "$TUNED" ./app
tune_wins -- ./app
equal "$(find .clang-tune -type f -printf '%P\n' | sort | xargs)" '.gitattributes profiles/hot.c.jsonl sources.txt units/hot.c.json'

# It cannot name a file outside the cache.
echo '{"format": 1, "items": [{"kind": "units", "name": "../../kept.json", "items": []}]}' \
  >.clang-tune/pending.json
touch kept.json
exits 1 clang-tune tune -- ./app
has 'not a change to a file of the cache' "$err"
exits 0 clang-tune clean
test -e kept.json
