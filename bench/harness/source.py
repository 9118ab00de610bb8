"""Lays out a program's pristine source tree and its inputs."""

import hashlib
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

from . import debian
from .records import Source
from .sides import BASELINE
from .suite import Program
from .workspace import Workspace, empty_folder


def prepare(space: Workspace) -> None:
    """Does nothing while the description is unchanged; else drops all of the program's results."""
    program = space.program
    saved = space.records.load(Source, "all")
    if saved and saved.fingerprint == _fingerprint(program):
        return
    space.say("preparing the source and inputs")
    empty_folder(space.root)
    env = space.environment(BASELINE)
    origin = lay_out(space)
    space.shell("generate", program.inputs, empty_folder(space.inputs), env)
    space.records.save(Source(_fingerprint(program), origin), "all")


def lay_out(space: Workspace, release: str = "") -> str:
    """Makes the pristine tree, and returns the name of its tarball."""
    env, origin = space.environment(BASELINE), ""
    empty_folder(space.source)
    if package := space.program.debian:
        tarball = debian.upstream_tarball(package, space.settings.downloads, release)
        origin = tarball.name
        space.shell(
            "unpack", f"tar --no-same-owner -xf {shlex.quote(str(tarball))}", space.source, env
        )
        _lift_only_folder(space.source)
    space.shell("prepare", space.program.prepare, space.source, env)
    return origin


def fresh_copy(space: Workspace, tree: Path) -> None:
    shutil.copytree(space.source, empty_folder(tree), symlinks=True, dirs_exist_ok=True)


def _fingerprint(program: Program) -> str:
    # These keys have no bearing on the peers' builds, which are dear to repeat.
    relevant = replace(program, held_out=False, budget="", allowance="", tune_options=(), test="")
    return hashlib.sha256(repr(relevant).encode()).hexdigest()


def _lift_only_folder(folder: Path) -> None:
    entries = list(folder.iterdir())
    if len(entries) == 1 and entries[0].is_dir():
        entries[0].rename(folder.with_suffix(".lifted")).replace(folder)
