"""The build stage: the baseline and the peers, each in a tree of its own."""

import shlex
import time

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
    record, start = Build(), time.monotonic()
    try:
        build_from_scratch(space, _trained(space, side) if side.profile_guided else side)
    except StepFailed as error:
        record.error = str(error)
        space.say(f"{side.name}: {error}")
    record.seconds = time.monotonic() - start
    space.records.save(record, side.name)
    return record


def build_from_scratch(space: Workspace, side: Side) -> None:
    tree, env = space.tree(side), space.build_environment(side)
    source.fresh_copy(space, tree)
    if side == sides.TUNED:
        empty_folder(space.tuner_state)
        empty_folder(tree / ".clang-tune")
    space.shell("configure", space.program.configure, tree, env)
    space.shell("build", space.program.build, tree, env)
    if not space.binary(side).is_file():
        raise StepFailed(f"the build did not make {space.program.program}")


def _trained(space: Workspace, side: Side) -> Side:
    # Both builds use the same tree, because a profile names static functions by their file's path.
    build_from_scratch(space, sides.instrumented(side))
    profiles = empty_folder(space.root / "profiles")
    training = Workload(space, side, space.program.train)
    training.env["LLVM_PROFILE_FILE"] = str(profiles / "%m.profraw")
    training.run()
    merged = profiles / "merged.profdata"
    merge = f"{sides.PROFDATA} merge -o {shlex.quote(str(merged))} *.profraw"
    space.shell("merge", merge, profiles, training.env)
    return sides.with_profile(side, merged)
