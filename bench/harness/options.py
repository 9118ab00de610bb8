"""The command line."""

import argparse
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from . import suite
from .sides import PEERS, TUNED, Side
from .suite import Program, SuiteError
from .workspace import Settings

STAGES = ("build", "tune", "rebuild", "time", "report")
EDITS = "edits"


@dataclass(frozen=True)
class Options:
    settings: Settings
    programs: list[Program]
    peers: list[Side]
    tuned: bool
    stages: list[str]
    redo: str | None
    budget: str | None
    allowance: str | None
    tune_options: list[str]

    @property
    def columns(self) -> list[Side]:
        return [TUNED, *self.peers] if self.tuned else self.peers


def read(argv: list[str]) -> Options:
    parser = _parser()
    try:
        return _derive(parser.parse_args(_attach_flag_values(argv)))
    except (SuiteError, ValueError) as error:
        parser.error(str(error))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Benchmark clang-tune beside its peers."
    )
    add = parser.add_argument
    add("suite", type=Path, metavar="SUITE.toml")
    add("--work", type=Path, required=True, metavar="DIR", help="where builds and results are kept")
    add("--prefix", type=Path, help="the clang-tune installation; without it nothing is tuned")
    add("--only", default="", metavar="NAMES", help="programs, separated by commas")
    add(
        "--peers",
        default="all",
        metavar="LIST",
        help=f"all, none, or some of {','.join(p.name for p in PEERS)}",
    )
    add("--budget", metavar="T", help="tuning budget for each program")
    add("--allowance", metavar="T", help="timing allowance for each program")
    add("--flags", default="", help="compiler flags for every side")
    add("--tune-options", default="", metavar="OPTIONS", help="more options for clang-tune tune")
    add("--stage", default=",".join(STAGES), metavar="LIST", help="some of %(default)s,edits")
    add(
        "--redo",
        choices=("build", "tune", "time"),
        help="forget this stage's results and those of later stages",
    )
    add(
        "--downloads",
        type=Path,
        metavar="DIR",
        help="where source tarballs are kept (default WORK/downloads)",
    )
    add("--jobs", type=int, default=1, metavar="N", help="parallel jobs in a build")
    return parser


def _attach_flag_values(argv: list[str]) -> list[str]:
    """argparse takes the value in `--flags -march=native` for an option, unless it is attached."""
    words = iter(argv)
    return [
        f"{word}={next(words, '')}" if word in ("--flags", "--tune-options") else word
        for word in words
    ]


def _choose(option: str, text: str, known: list[str]) -> list[str]:
    chosen = known if text == "all" else [] if text == "none" else text.split(",")
    if unknown := [name for name in chosen if name not in known]:
        raise ValueError(f"{option}: unknown '{unknown[0]}'; choose from {', '.join(known)}")
    return chosen


def _derive(args: argparse.Namespace) -> Options:
    described = suite.load(args.suite)
    stages = _choose("--stage", args.stage, [*STAGES, EDITS])
    peers = _choose("--peers", args.peers, [peer.name for peer in PEERS])
    for duration in (args.budget, args.allowance):
        if duration:
            suite.seconds(duration)
    prefix = args.prefix.resolve() if args.prefix else None
    if prefix and "tune" in stages and not os.access(prefix / "bin" / TUNED.cc, os.X_OK):
        raise ValueError(f"--prefix: {prefix} has no bin/{TUNED.cc}")
    if not prefix and (stages == ["tune"] or args.redo == "tune"):
        raise ValueError("tuning needs --prefix")
    if args.redo and args.redo not in stages:
        raise ValueError(f"--redo {args.redo} needs the {args.redo} stage")
    work = args.work.resolve()
    downloads = (args.downloads or work / "downloads").resolve()
    return Options(
        settings=Settings(described, work, prefix, downloads, args.flags, args.jobs),
        programs=described.select([name for name in args.only.split(",") if name]),
        peers=[peer for peer in PEERS if peer.name in peers],
        tuned=prefix is not None or "tune" not in stages,
        stages=stages,
        redo=args.redo,
        budget=args.budget,
        allowance=args.allowance,
        tune_options=shlex.split(args.tune_options),
    )
