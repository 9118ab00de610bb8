"""Runs a child under a time limit, and reports its wall time and peak memory."""

import os
import select
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO


class StepFailed(Exception):
    """A step gave no usable result. The message goes into the report."""


@dataclass(frozen=True)
class Finished:
    status: int
    seconds: float
    peak_bytes: int
    cpu_seconds: float


def run(
    argv: list[str],
    cwd: Path,
    env: dict[str, str],
    *,
    stdout: IO[bytes],
    stderr: IO[bytes],
    limit: float,
    stdin: Path = Path(os.devnull),
) -> Finished:
    try:
        with stdin.open("rb") as source:
            start = time.perf_counter()
            child = subprocess.Popen(
                argv,
                cwd=cwd,
                env=env,
                stdin=source,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
    except OSError as error:
        raise StepFailed(f"cannot run {argv[0]}: {error}") from error
    # Popen.wait(timeout) polls, which would round every time up to its polling step.
    handle = os.pidfd_open(child.pid)
    try:
        ended, _, _ = select.select([handle], [], [], limit)
        elapsed = time.perf_counter() - start
    finally:
        os.close(handle)
        # A straggler would disturb later timings. The id is ours until the child is reaped.
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if not ended:
        raise StepFailed(f"{argv[0]} ran for over {limit:.0f} s")
    return Finished(child.returncode, elapsed, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)
