"""Results of the stages, one JSON file each.

A file appears by rename once its step has ended, so an interrupted step is done again.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar


@dataclass
class Source:
    fingerprint: str
    origin: str


@dataclass
class Build:
    error: str = ""
    seconds: float = 0.0


@dataclass
class Tuning:
    error: str = ""
    budget: str = ""
    accepted: bool = False
    claimed_speedup: float = 1.0
    evaluations: int = 0
    seconds: float = 0.0
    peak_bytes: int = 0


@dataclass
class Rebuild:
    """Seconds of a clean build: with clang, tuned, and tuned with an empty state folder."""

    plain: float
    again: float
    elsewhere: float


@dataclass
class Timing:
    error: str = ""
    same_binary: bool = False
    output_differs: bool = False
    scales: bool = True
    baseline_seconds: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    # CPU times of pairs that ran at once on one core.
    shared_baseline_seconds: list[float] = field(default_factory=list)
    shared_seconds: list[float] = field(default_factory=list)


@dataclass
class Edit:
    verified_share: float = 0.0
    # Of `tune --update`, if it was run.
    seconds: float = 0.0
    changed_lines: int = 0


Record = TypeVar("Record", Source, Build, Tuning, Rebuild, Timing, Edit)


class Records:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, kind: type[Record], side: str) -> Record | None:
        try:
            return kind(**json.loads(self._path(kind, side).read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def save(self, record: Record, side: str) -> None:
        path = self._path(type(record), side)
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_suffix(".tmp")
        staged.write_text(json.dumps(asdict(record), indent=1) + "\n")
        staged.replace(path)

    def drop(self, kind: type[Record], side: str) -> None:
        self._path(kind, side).unlink(missing_ok=True)

    def _path(self, kind: type[Record], side: str) -> Path:
        return self._folder / f"{kind.__name__.lower()}-{side}.json"
