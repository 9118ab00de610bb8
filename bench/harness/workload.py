"""Runs a built program on one input, and gives its time and a digest of all that it output."""

import hashlib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from string import Template
from tempfile import TemporaryFile

from . import process
from .process import StepFailed
from .sides import BASELINE, Side
from .workspace import Workspace

_RUN_LIMIT_SECONDS = 120


@dataclass(frozen=True)
class Run:
    seconds: float
    digest: str
    cpu_seconds: float


def expand(word: str, env: dict[str, str]) -> str:
    return Template(word).safe_substitute(env)


def printed_time(metric: str, text: bytes) -> float:
    try:
        total = sum(float(match[1]) for match in re.finditer(metric.encode(), text))
    except (TypeError, ValueError) as error:
        raise StepFailed("the metric's group is not a number") from error
    if not total > 0:
        raise StepFailed("the output holds no time that matches the metric")
    return total


def digest(outputs: list[bytes], masks: list[str]) -> str:
    whole = hashlib.sha256()
    for output in outputs:
        for mask in filter(None, masks):
            output = re.sub(mask.encode(), b"", output)
        whole.update(hashlib.sha256(output).digest())
    return whole.hexdigest()


class Workload:
    def __init__(self, space: Workspace, side: Side, command: str) -> None:
        self._space = space
        self._program = space.program
        self._tree = space.tree(side)
        self._command = command
        # The size of the environment moves the stack, and that alone can change a run's time.
        self.env = space.environment(BASELINE)
        self.set_repeat(self._program.repeat)

    def set_repeat(self, count: int) -> None:
        self.env["REPEAT"] = str(count)
        self._space.shell("setup", self._program.setup, self._tree, self.env)

    @property
    def argv(self) -> list[str]:
        return [expand(word, self.env) for word in shlex.split(self._command)]

    @property
    def stdin(self) -> Path:
        return self._tree / expand(self._program.stdin or "/dev/null", self.env)

    def run(self) -> Run:
        program = self._program
        files = [self._tree / name for name in program.outputs]
        for file in files:
            file.unlink(missing_ok=True)
        with TemporaryFile() as out, TemporaryFile() as err:
            done = process.run(
                self.argv,
                self._tree,
                self.env,
                stdin=self.stdin,
                stdout=out,
                stderr=err,
                limit=_RUN_LIMIT_SECONDS,
            )
            out.seek(0)
            err.seek(0)
            streams = [out.read(), err.read()]
        if done.status != 0:
            log = self._space.log(f"{self._tree.name}-run")
            log.write_bytes(streams[1])
            raise StepFailed(f"the workload ended with status {done.status}; see {log}")
        try:
            written = [file.read_bytes() for file in files]
        except OSError as error:
            raise StepFailed(f"the workload did not write {error.filename}") from error
        seconds = (
            printed_time(program.metric, b"\n".join(streams)) if program.metric else done.seconds
        )
        hashed = digest(streams + written, [program.metric, program.ignore])
        return Run(seconds, hashed, done.cpu_seconds)
