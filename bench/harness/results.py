"""Judges a program's records: what each side achieved, and whether that counts in the means."""

from dataclasses import dataclass
from statistics import median

from . import stats
from .records import Build, Rebuild, Records, Timing, Tuning
from .sides import BASELINE, TUNED, Side
from .suite import Program


@dataclass(frozen=True)
class Cell:
    speedup: stats.Speedup | None = None
    error: str = ""
    same_binary: bool = False
    output_differs: bool = False
    scales: bool = True


@dataclass(frozen=True)
class Row:
    program: Program
    error: str
    baseline_seconds: float | None
    tuning: Tuning | None
    cells: dict[str, Cell]
    rebuild: Rebuild | None = None

    @property
    def failure(self) -> str:
        """Why this program fails the whole run, if it does. A peer never does."""
        return self.error or self.cells.get(TUNED.name, Cell()).error


def read_row(program: Program, records: Records, columns: list[Side], error: str = "") -> Row:
    baseline = records.load(Timing, BASELINE.name) or Timing()
    times = list(baseline.seconds)
    cells = {}
    for side in columns:
        made = records.load(Tuning, side.name) or records.load(Build, side.name)
        timing = records.load(Timing, side.name)
        cells[side.name] = (
            Cell(error=made.error) if made and made.error else _cell(timing, baseline.scales)
        )
        times += timing.baseline_seconds if timing else []
    error = error or (records.load(Build, BASELINE.name) or Build()).error or baseline.error
    tuning = records.load(Tuning, TUNED.name) if TUNED in columns else None
    rebuild = records.load(Rebuild, TUNED.name) if tuning else None
    return Row(program, error, median(times) if times else None, tuning, cells, rebuild)


def _speedup(timing: Timing) -> stats.Speedup:
    plain = stats.speedup(timing.baseline_seconds, timing.seconds)
    if not timing.shared_seconds:
        return plain
    shared = stats.speedup(timing.shared_baseline_seconds, timing.shared_seconds)
    return stats.sharpened(plain, shared)


def _cell(timing: Timing | None, baseline_scales: bool) -> Cell:
    if timing is None:
        return Cell()
    if timing.error:
        return Cell(error=timing.error)
    return Cell(
        stats.Speedup(1, 1, 1) if timing.same_binary else _speedup(timing),
        same_binary=timing.same_binary,
        output_differs=timing.output_differs,
        scales=timing.scales and baseline_scales,
    )
