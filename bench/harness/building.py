"""The build stage: the baseline and the peers, each in a tree of its own."""

import shutil
from pathlib import Path

from . import sides, source
from .process import StepFailed
from .records import Build, Timing
from .sides import Side
from .workload import Workload
from .workspace import Workspace, empty_folder


def ensure_built(space: Workspace, side: Side) -> Build:
    if saved := space.records.load(Build, side.name):
        return saved
    space.say(f"building {side.name}")
    space.records.drop(Timing, side.name)
    record = Build()
    try:
        built = _trained(space, side) if side.profile_guided else side
        record.seconds = build_from_scratch(space, built)
    except StepFailed as error:
        record.error = str(error)
        space.say(f"{side.name}: {error}")
    space.records.save(record, side.name)
    return record


def build_from_scratch(space: Workspace, side: Side, cache: Path | None = None) -> float:
    """Returns the seconds of the build step. The tuned side starts with a copy of `cache`."""
    tree, env = space.tree(side), space.build_environment(side)
    source.fresh_copy(space, tree)
    if side == sides.TUNED:
        empty_folder(tree / ".clang-tune")
    if cache:
        shutil.copytree(cache, tree / ".clang-tune", dirs_exist_ok=True)
    space.shell("configure", space.program.configure, tree, env)
    seconds = space.shell("build", space.program.build, tree, env)
    if not space.binary(side).is_file():
        raise StepFailed(f"the build did not make {space.program.program}")
    return seconds


def _trained(space: Workspace, side: Side) -> Side:
    # Both builds use the same tree, because a profile names static functions by their file's path.
    profiles = space.profiles(side)
    build_from_scratch(space, sides.instrumented(side, profiles))
    # The probes of a configure script have left theirs.
    empty_folder(profiles)
    training = Workload(space, side, space.program.train)
    training.run()
    if side.cc.startswith("clang"):
        merge = f"{sides.PROFDATA} merge -o default.profdata *.profraw"
        space.shell("merge", merge, profiles, training.env)
    return sides.with_profile(side, profiles)
