"""Takes each program through the stages, then prints the report."""

import signal
import sys

from . import edits, options, report, source
from .building import ensure_built
from .options import Options
from .process import StepFailed
from .rebuilding import ensure_rebuilt
from .records import Source, Timing, Tuning
from .results import Row, read_row
from .sides import BASELINE, TUNED
from .suite import seconds
from .timing import ensure_timed
from .tuning import ensure_tuned
from .workspace import Workspace


def main(argv: list[str]) -> int:
    chosen = options.read(argv)
    # Children have process groups of their own, so they are stopped only by unwinding.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    spaces = [Workspace(chosen.settings, program) for program in chosen.programs]
    # Forgetting everything first lets an interrupted --redo be resumed without it.
    for space in spaces:
        _forget(space, chosen)
    try:
        rows = [_benchmark(space, chosen) for space in spaces]
    except KeyboardInterrupt:
        print("interrupted; run again, without --redo, to resume", file=sys.stderr)
        return 130
    if "report" in chosen.stages:
        title = (
            f"{chosen.settings.suite.name}, over {BASELINE.cc} -O3 {chosen.settings.flags}".strip()
        )
        print(report.render(title, rows, [side.name for side in chosen.columns]))
    if options.EDITS in chosen.stages:
        print(edits.render(spaces))
    failed = [row for row in rows if row.failure]
    for row in failed:
        print(f"FAILED: {row.program.name}: {row.failure}", file=sys.stderr)
    return 1 if failed else 0


def _benchmark(space: Workspace, chosen: Options) -> Row:
    error = ""
    try:
        if set(chosen.stages) - {"report"}:
            _run_stages(space, chosen)
    except StepFailed as failure:
        error = str(failure)
        space.say(f"FAILED: {error}")
    return read_row(space.program, space.records, chosen.columns, error)


def _run_stages(space: Workspace, chosen: Options) -> None:
    source.prepare(space)
    if error := ensure_built(space, BASELINE).error:
        raise StepFailed(error)
    if "build" in chosen.stages:
        for peer in chosen.peers:
            ensure_built(space, peer)
    if "tune" in chosen.stages and chosen.tuned:
        ensure_tuned(space, chosen.budget or space.program.budget, chosen.tune_options)
    if "rebuild" in chosen.stages and chosen.tuned:
        ensure_rebuilt(space)
    if "time" in chosen.stages:
        ensure_timed(space, chosen.columns, seconds(chosen.allowance or space.program.allowance))
    if options.EDITS in chosen.stages:
        edits.ensure_edited(space, seconds(chosen.allowance or space.program.allowance))


def _forget(space: Workspace, chosen: Options) -> None:
    if not chosen.redo:
        return
    for side in (BASELINE, *chosen.columns):
        space.records.drop(Timing, side.name)
    edits.forget(space)
    if chosen.redo == "tune":
        space.records.drop(Tuning, TUNED.name)
    if chosen.redo == "build":
        space.records.drop(Source, "all")
