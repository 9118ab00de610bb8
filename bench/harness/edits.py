"""The edits stage: what is left of a tuning's gain, and of a stale profile's, on edited code."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import sides, source
from .building import build_from_scratch, ensure_built
from .process import StepFailed
from .records import Build, Edit, Tuning
from .results import read_row
from .sides import BASELINE, PEERS, TUNED
from .timing import ensure_timed
from .tuning import ask, tune, verify
from .workspace import Workspace, empty_folder

_PGO = next(peer for peer in PEERS if peer.name == "pgo-thinlto")
_LIMIT_SECONDS = 1800


@dataclass(frozen=True)
class _Version:
    name: str
    scripts: tuple[str, ...] = ()
    release: str = ""
    updated: bool = False


def _versions(space: Workspace) -> list[_Version]:
    scripts, later = space.program.edits, space.program.later
    if not scripts:
        return []
    return [
        *(_Version(f"edit-{number}", (script,)) for number, script in enumerate(scripts, 1)),
        _Version("all", scripts),
        _Version("all-updated", scripts, updated=True),
        *([_Version("later", release=later)] if later else []),
        *([_Version("later-updated", release=later, updated=True)] if later else []),
    ]


def forget(space: Workspace) -> None:
    shutil.rmtree(space.root / "edits", ignore_errors=True)


def ensure_edited(space: Workspace, allowance: float) -> None:
    tuning = space.records.load(Tuning, TUNED.name)
    if not tuning or not tuning.accepted:
        return
    for version in _versions(space):
        part = space.part(f"edits/{version.name}")
        if not part.records.load(Edit, TUNED.name):
            space.say(version.name)
            _build(space, part, version)
        ensure_timed(part, [TUNED] if version.updated else [TUNED, _PGO], allowance)


def _build(space: Workspace, part: Workspace, version: _Version) -> None:
    empty_folder(part.root)
    if version.release:
        source.lay_out(part, version.release)
    else:
        source.fresh_copy(space, part.source)
    for script in version.scripts:
        part.shell("edit", script, part.source, part.environment(BASELINE))
    if not _added_lines(space.source, part.source):
        raise StepFailed(f"{version.name} changes nothing")
    if error := ensure_built(part, BASELINE).error:
        raise StepFailed(error)
    cache, record = space.tree(TUNED) / ".clang-tune", Edit()
    part.records.save(Build(seconds=build_from_scratch(part, TUNED, cache)), TUNED.name)
    if version.updated:
        record.seconds = tune(part, f"{_LIMIT_SECONDS}s", ["--update"])[1].seconds
        record.changed_lines = _added_lines(cache, part.tree(TUNED) / ".clang-tune")
        part.shell("rebuild", part.program.build, part.tree(TUNED), part.build_environment(TUNED))
    else:
        stale = sides.with_profile(_PGO, space.profiles(_PGO))
        part.records.save(Build(seconds=build_from_scratch(part, stale)), _PGO.name)
    verify(part)
    record.verified_share = ask(part, "status", [], _LIMIT_SECONDS)[0]["verifiedShare"]
    part.records.save(record, TUNED.name)


def _added_lines(before: Path, after: Path) -> int:
    diff = subprocess.run(["diff", "-rN", before, after], capture_output=True, check=False)
    return sum(line.startswith(b">") for line in diff.stdout.splitlines())


def _ratios(space: Workspace) -> list[float | None]:
    cells = read_row(space.program, space.records, [TUNED, _PGO]).cells.values()
    return [cell.speedup.ratio if cell.speedup else None for cell in cells]


def _left(ratio: float | None, whole: float | None) -> str:
    if ratio is None:
        return ""
    share = f" ({(ratio - 1) / (whole - 1):.0%})" if whole and whole > 1.02 else ""
    return f"{ratio:.3f}{share}"


def render(spaces: list[Workspace]) -> str:
    """Each speedup is over clang's build of the same version, with the share of the gain left."""
    lines = [
        "| Program | Version | clang-tune | Stale PGO + ThinLTO | As verified | `--update` |",
        "|---|---|---|---|---|---|",
    ]
    for space in spaces:
        whole = _ratios(space)
        for version in _versions(space):
            part = space.part(f"edits/{version.name}")
            if edit := part.records.load(Edit, TUNED.name):
                left = " | ".join(map(_left, _ratios(part), whole))
                update = f"{edit.seconds:.0f} s, {edit.changed_lines} lines" * version.updated
                name = f"{space.program.name} | {version.name}"
                lines.append(f"| {name} | {left} | {edit.verified_share:.0%} | {update} |")
    return "\n".join(lines)
