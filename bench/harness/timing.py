"""The time stage: each side against the baseline, with every run's output checked."""

import filecmp
import time
from dataclasses import replace
from statistics import median

from . import stats
from .pairing import Quota, take_pairs, take_shared_pairs
from .process import StepFailed
from .records import Build, Timing, Tuning
from .sides import BASELINE, PEERS, TUNED, Side
from .suite import Program
from .workload import Run, Workload
from .workspace import Workspace


def ensure_timed(space: Workspace, columns: list[Side], allowance: float) -> None:
    wanted = [
        side
        for side in columns
        if _ready(space, side) and not space.records.load(Timing, side.name)
    ]
    if not wanted and space.records.load(Timing, BASELINE.name):
        return
    space.say("timing")
    baseline = Workload(space, BASELINE, space.program.run)
    expected = _time_baseline(space, baseline)
    for side in wanted:
        record = Timing()
        try:
            _compare(space, side, baseline, expected, _quota(side, allowance), record)
        except StepFailed as error:
            record.error = str(error)
            space.say(f"{side.name}: {error}")
        space.records.save(record, side.name)


def _quota(side: Side, allowance: float) -> Quota:
    if side == TUNED:
        return Quota(allowance / 2, fewest=8, most=60)
    return Quota(allowance / 2 / len(PEERS), fewest=3, most=15)


def _ready(space: Workspace, side: Side) -> bool:
    record = space.records.load(Tuning, side.name) or space.records.load(Build, side.name)
    return record is not None and not record.error


def _time_baseline(space: Workspace, baseline: Workload) -> str:
    first, second = baseline.run(), baseline.run()
    if first.digest != second.digest:
        raise StepFailed(
            "the baseline's output varies from run to run; describe what varies with `ignore`"
        )
    times = [first.seconds, second.seconds]
    scales = _scales(space.program, baseline, min(times))
    space.records.save(Timing(scales=scales, seconds=times), BASELINE.name)
    return first.digest


def _compare(
    space: Workspace, side: Side, baseline: Workload, expected: str, quota: Quota, record: Timing
) -> None:
    if filecmp.cmp(space.binary(side), space.binary(BASELINE), shallow=False):
        record.same_binary = True
        return
    other = Workload(space, side, space.program.run)

    runs: list[Run] = []

    def run_other() -> Run:
        run = other.run()
        runs.append(run)
        if run.digest != expected:
            record.output_differs = True
            if side == TUNED:
                raise StepFailed("WRONG OUTPUT on the timing input")
        return run

    record.baseline_seconds, record.seconds = take_pairs(
        lambda: baseline.run().seconds, lambda: run_other().seconds, quota, time.monotonic
    )
    if not space.program.metric and 0.85 < median(r.cpu_seconds / r.seconds for r in runs) < 1.15:
        record.shared_baseline_seconds, record.shared_seconds = take_shared_pairs(
            lambda: baseline.run().cpu_seconds,
            lambda: run_other().cpu_seconds,
            replace(quota, seconds=quota.seconds / 2),
            time.monotonic,
        )
    record.scales = _scales(space.program, other, median(record.seconds))


def _scales(program: Program, workload: Workload, usual_seconds: float) -> bool:
    """False if the compiler has removed the repeat loop, which would pass for a huge speedup."""
    if not program.second_repeat:
        return True
    workload.set_repeat(program.second_repeat)
    try:
        fastest = min(workload.run().seconds for _ in range(3))
    finally:
        workload.set_repeat(program.repeat)
    return stats.time_scales(program.repeat, usual_seconds, program.second_repeat, fastest)
