"""A suite description, read from TOML. README.md documents the keys."""

import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any


class SuiteError(Exception):
    """The description, or a choice from it, is not valid."""


@dataclass(frozen=True)
class Program:
    name: str
    held_out: bool
    build: str
    program: str
    run: str
    train: str
    debian: str = ""
    prepare: str = ""
    inputs: str = ""
    configure: str = ""
    setup: str = ""
    test: str = ""
    stdin: str = ""
    metric: str = ""
    ignore: str = ""
    budget: str = "60s"
    allowance: str = "10s"
    outputs: tuple[str, ...] = ()
    tune_options: tuple[str, ...] = ()
    repeat: int = 0
    second_repeat: int = 0
    # Only the stage `edits` reads these, so they are no part of the other results' fingerprint.
    edits: tuple[str, ...] = field(default=(), repr=False)
    later: str = field(default="", repr=False)


@dataclass(frozen=True)
class Suite:
    name: str
    folder: Path
    programs: tuple[Program, ...]

    def select(self, names: list[str]) -> list[Program]:
        unknown = set(names) - {program.name for program in self.programs}
        if unknown:
            raise SuiteError(f"no program named {', '.join(sorted(unknown))} in {self.name}")
        return [program for program in self.programs if not names or program.name in names]


_KEYS = {key.name: key.type for key in fields(Program) if key.name not in ("name", "held_out")}
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


def seconds(duration: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([smh]?)", duration)
    if not match:
        raise SuiteError(f"'{duration}' is not a duration such as 60s or 5m")
    return float(match[1]) * _UNITS[match[2]]


def load(path: Path) -> Suite:
    try:
        return Suite(path.stem, path.resolve().parent, parse(path.read_text()))
    except (OSError, SuiteError) as error:
        raise SuiteError(f"{path}: {error}") from error


def parse(text: str) -> tuple[Program, ...]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SuiteError(str(error)) from error
    defaults, tables = document.pop("defaults", {}), document.pop("programs", {})
    if document:
        raise SuiteError(f"unknown key {', '.join(document)}")
    if not tables or not isinstance(tables, dict):
        raise SuiteError("no [programs.NAME] table")
    if not all(isinstance(table, dict) for table in (defaults, *tables.values())):
        raise SuiteError("defaults and each program must be tables")
    programs = []
    for place, name in enumerate(tables, start=1):
        try:
            programs.append(_program(name, place % 3 == 0, defaults | tables[name]))
        except SuiteError as error:
            raise SuiteError(f"{name}: {error}") from error
    return tuple(programs)


def _program(name: str, held_out: bool, table: dict[str, Any]) -> Program:
    # The name becomes a folder that the harness deletes.
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise SuiteError("a name may hold only letters, digits and _.+-")
    for key in ("build", "program", "run"):
        if key not in table:
            raise SuiteError(f"{key} is missing")
    values = {key: _typed(key, value) for key, value in table.items()}
    values.setdefault("train", values["run"])
    program = Program(name, held_out, **values)
    _check(program)
    return program


def _typed(key: str, value: object) -> Any:
    if key not in _KEYS:
        raise SuiteError(f"unknown key {key}")
    if type(value) in (str, int) and type(value) is _KEYS[key]:
        return value
    if _KEYS[key] == tuple[str, ...] and isinstance(value, list):
        if all(isinstance(item, str) for item in value):
            return tuple(value)
    raise SuiteError(f"{key} has the wrong type")


def _check(program: Program) -> None:
    seconds(program.budget)
    seconds(program.allowance)
    try:
        re.compile(program.ignore)
        if program.metric and re.compile(program.metric).groups == 0:
            raise SuiteError("metric needs a group around the time")
    except re.error as error:
        raise SuiteError(f"bad regular expression: {error}") from error
    if program.second_repeat:
        fewer, more = sorted((program.repeat, program.second_repeat))
        if fewer < 1 or more < 2 * fewer:
            raise SuiteError("repeat and second_repeat must differ by a factor of at least 2")
