"""The rebuild stage: clean builds of the tuned project, each next to one with clang."""

import shutil

from .building import build_from_scratch
from .process import StepFailed
from .records import Rebuild, Tuning
from .sides import BASELINE, TUNED
from .workspace import Workspace, empty_folder


def ensure_rebuilt(space: Workspace) -> None:
    tuning = space.records.load(Tuning, TUNED.name)
    if not tuning or tuning.error or space.records.load(Rebuild, TUNED.name):
        return
    space.say("timing clean builds")
    cache = empty_folder(space.root / "saved-cache")
    shutil.copytree(space.tree(TUNED) / ".clang-tune", cache, dirs_exist_ok=True)
    tuned = space.binary(TUNED).read_bytes()

    def build_tuned() -> float:
        seconds = build_from_scratch(space, TUNED, cache)
        if space.binary(TUNED).read_bytes() != tuned:
            raise StepFailed("a clean build gave another program than the one that was tuned")
        return seconds

    again = build_tuned()
    plain = build_from_scratch(space, BASELINE)
    space.tuner_state.rename(kept := empty_folder(space.root / "saved-state"))
    try:
        elsewhere = build_tuned()
    finally:
        kept.rename(empty_folder(space.tuner_state))
    space.records.save(Rebuild(plain, again, elsewhere), TUNED.name)
