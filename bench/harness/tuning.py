"""The tune stage: what a user does, from an empty cache, history and local knowledge base."""

import json
from typing import Any

from . import process
from .building import build_from_scratch
from .process import Finished, StepFailed
from .records import Rebuild, Timing, Tuning
from .sides import BASELINE, TUNED
from .suite import seconds
from .workload import Workload, expand
from .workspace import Workspace, empty_folder

# A tuner that overruns its budget is reported with its true time; only one that hangs is stopped.
_GRACE_SECONDS = 600


def ensure_tuned(space: Workspace, budget: str, options: list[str]) -> None:
    if space.records.load(Tuning, TUNED.name):
        return
    space.say(f"building with clang-tune and tuning for {budget}")
    space.records.drop(Timing, TUNED.name)
    space.records.drop(Rebuild, TUNED.name)
    empty_folder(space.tuner_state)
    record = Tuning(budget=budget)
    try:
        build_from_scratch(space, TUNED)
        plain = space.binary(TUNED).read_bytes()
        _note_answer(record, *tune(space, budget, options))
        space.shell(
            "rebuild", space.program.build, space.tree(TUNED), space.build_environment(TUNED)
        )
        if record.accepted:
            _assert_in_force(space, plain)
        verify(space)
        space.say(
            f"accepted at {record.claimed_speedup:.3f}" if record.accepted else "the baseline stays"
        )
    except StepFailed as error:
        record.error = str(error)
        space.say(f"FAILED: {error}")
    space.records.save(record, TUNED.name)


def tune(
    space: Workspace, budget: str, extra_options: list[str]
) -> tuple[dict[str, Any], Finished]:
    program = space.program
    training = Workload(space, TUNED, program.train)
    options = ["--budget", budget, "--program", program.program]
    if program.stdin:
        options += ["--stdin", str(training.stdin)]
    if program.metric:
        options += ["--metric", program.metric]
    if program.ignore:
        options += ["--ignore", program.ignore]
    for name in program.outputs:
        options += ["--output", name]
    options += [expand(word, training.env) for word in program.tune_options]
    limit = seconds(budget) + _GRACE_SECONDS
    return ask(space, "tune", [*options, *extra_options, "--", *training.argv], limit)


def _note_answer(record: Tuning, answer: dict[str, Any], done: Finished) -> None:
    record.seconds, record.peak_bytes = done.seconds, done.peak_bytes
    try:
        record.accepted = bool(answer["accepted"])
        record.claimed_speedup = float(answer["speedup"] or 1)
        record.evaluations = int(answer["evaluations"])
    except (KeyError, TypeError, ValueError) as error:
        raise StepFailed(f"clang-tune tune gave an incomplete answer: {error!r}") from error


def _assert_in_force(space: Workspace, plain: bytes) -> None:
    answer, _ = ask(space, "status", [], _GRACE_SECONDS)
    states = [unit.get("state") for unit in answer.get("units", [])]
    if "tuned" not in states or "stale" in states:
        counts = f"{states.count('tuned')} tuned and {states.count('stale')} stale units"
        raise StepFailed(f"a tuning was accepted, but status shows {counts}")
    if space.binary(TUNED).read_bytes() == plain:
        raise StepFailed("a tuning was accepted, but the rebuilt program is the plain one")


def verify(space: Workspace) -> None:
    program = space.program
    for name, command in (("tuning", program.train), ("timing", program.run)):
        if (
            Workload(space, TUNED, command).run().digest
            != Workload(space, BASELINE, command).run().digest
        ):
            raise StepFailed(f"WRONG OUTPUT on the {name} input")
    space.shell("test", program.test, space.tree(TUNED), space.build_environment(TUNED))


def ask(
    space: Workspace, command: str, arguments: list[str], limit: float
) -> tuple[dict[str, Any], Finished]:
    log = space.log(f"clang-tune-{command}")
    answer_path = log.with_suffix(".json")
    argv = ["clang-tune", command, "--json", *arguments]
    with answer_path.open("wb") as out, log.open("wb") as err:
        done = process.run(
            argv, space.tree(TUNED), space.environment(TUNED), stdout=out, stderr=err, limit=limit
        )
    if done.status != 0:
        raise StepFailed(f"clang-tune {command} ended with status {done.status}; see {log}")
    try:
        answer = json.loads(answer_path.read_bytes())
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise StepFailed(f"clang-tune {command} printed no JSON object; see {answer_path}")
    return answer, done
