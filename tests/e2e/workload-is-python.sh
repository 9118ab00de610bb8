#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build() { clang-tune -O3 -fPIC -shared -fno-semantic-interposition hot.c helper.c -o libwork.so; }
cat >run.py <<'PY'
import ctypes
class Work(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint) for name in ("result", "profiled", "merged")]
work = ctypes.CDLL("./libwork.so").work
work.restype = Work
done = work(0)
print(f"result: {done.result % 10000000}\ntime: {100 >> done.profiled}")
PY
build
tune_wins -- /usr/bin/python3 run.py
build
takes "$TUNED" /usr/bin/python3 run.py
