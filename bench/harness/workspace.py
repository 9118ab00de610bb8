"""One program's folders, and the environment that its commands run in."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from . import process
from .records import Records
from .sides import TUNED, Side
from .suite import Program, Suite

_STEP_LIMIT_SECONDS = 1800


@dataclass(frozen=True)
class Settings:
    suite: Suite
    work: Path
    prefix: Path | None
    downloads: Path
    flags: str
    jobs: int


def empty_folder(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


class Workspace:
    def __init__(self, settings: Settings, program: Program, root: Path | None = None) -> None:
        self.settings = settings
        self.program = program
        # Results under other common flags are another experiment, and live beside these.
        variant = re.sub(r"\W+", "-", f"{settings.suite.name} {settings.flags}").strip("-")
        self.root = root or settings.work / variant / program.name
        self.source = self.root / "source"
        self.inputs = self.root / "inputs"
        self.tuner_state = self.root / "tuner-state"
        self.records = Records(self.root / "results")

    def part(self, name: str) -> "Workspace":
        """For another version of the source, on the same inputs."""
        part = Workspace(self.settings, self.program, self.root / name)
        part.inputs = self.inputs
        return part

    def tree(self, side: Side) -> Path:
        return self.root / side.name

    def binary(self, side: Side) -> Path:
        return self.tree(side) / self.program.program

    def profiles(self, side: Side) -> Path:
        return self.root / f"profiles-{side.name}"

    def log(self, name: str) -> Path:
        folder = self.root / "logs"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{name}.log"

    def say(self, message: str) -> None:
        print(f"{self.program.name}: {message}", file=sys.stderr, flush=True)

    def environment(self, side: Side) -> dict[str, str]:
        """The environment of a workload. It is the same for all sides but the tuned one."""
        env = {key: value for key, value in os.environ.items() if not key.startswith("CLANG_TUNE_")}
        env |= {
            "LC_ALL": "C",
            "NAME": self.program.name,
            "SUITE": str(self.settings.suite.folder),
            "INPUTS": str(self.inputs),
            "REPEAT": str(self.program.repeat),
        }
        if side == TUNED and self.settings.prefix:
            env |= {
                "PATH": f"{self.settings.prefix / 'bin'}{os.pathsep}{env.get('PATH', os.defpath)}",
                "CLANG_TUNE_DIR": str(self.tree(side) / ".clang-tune"),
                "XDG_CACHE_HOME": str(self.tuner_state / "cache"),
                "XDG_DATA_HOME": str(self.tuner_state / "data"),
                "XDG_CONFIG_HOME": str(self.tuner_state / "config"),
            }
        return env

    def build_environment(self, side: Side) -> dict[str, str]:
        parallel = {"MAKEFLAGS": f"-j{self.settings.jobs}", "CPPFLAGS": ""}
        return self.environment(side) | side.variables(self.settings.flags) | parallel

    def shell(self, step: str, script: str, cwd: Path, env: dict[str, str]) -> float:
        """Runs a script of the description with its output logged, and returns its wall time."""
        if not script:
            return 0.0
        log = self.log(f"{cwd.name}-{step}")
        with log.open("wb") as output:
            done = process.run(
                ["sh", "-ec", script],
                cwd,
                env,
                stdout=output,
                stderr=output,
                limit=_STEP_LIMIT_SECONDS,
            )
        if done.status != 0:
            raise process.StepFailed(f"{step} failed; see {log}")
        return done.seconds
