#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
python3 - <<'PY'
import json
items = json.load(open(".clang-tune/units/hot.c.json"))["items"]
change = {"kind": "units", "name": "hot.c.json", "items": items}
json.dump({"format": 1, "items": [change]}, open(".clang-tune/pending.json", "w"))
PY
mv .clang-tune/units/hot.c.json .clang-tune/units/hot.c.json.unfinished-123456
make -B
takes "$TUNED" ./app
tune_wins -- ./app
equal "$(find .clang-tune -type f)" .clang-tune/units/hot.c.json

# It cannot name a file outside the cache.
echo '{"format": 1, "items": [{"kind": "units", "name": "../../kept.json", "items": []}]}' \
  >.clang-tune/pending.json
touch kept.json
exits 1 clang-tune tune -- ./app
has 'not a change to a file of the cache' "$err"
exits 0 clang-tune clean
test -e kept.json
