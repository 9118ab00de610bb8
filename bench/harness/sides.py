"""The ways to build a program: the baseline, its peers and clang-tune."""

from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Side:
    name: str
    flags: str = ""
    link_flags: str = ""
    cc: str = "clang-22"
    cxx: str = "clang++-22"
    ar: str = "ar"
    ranlib: str = "ranlib"
    profile_guided: bool = False

    def variables(self, common_flags: str) -> dict[str, str]:
        flags = " ".join(filter(None, ("-O3", self.flags, common_flags)))
        return {
            "CC": self.cc,
            "CXX": self.cxx,
            "AR": self.ar,
            "RANLIB": self.ranlib,
            "CFLAGS": flags,
            "CXXFLAGS": flags,
            "LDFLAGS": f"{flags} {self.link_flags}".strip(),
        }


PROFDATA = "llvm-profdata-22"
BASELINE = Side("baseline")
TUNED = Side("tuned", cc="clang-tune", cxx="clang-tune++")
PEERS = (
    Side("native", "-march=native"),
    Side("polly", "-mllvm -polly"),
    Side("polly-stripmine", "-mllvm -polly -mllvm -polly-vectorizer=stripmine"),
    Side(
        "pgo-thinlto",
        "-flto=thin",
        "-fuse-ld=lld-22",
        ar="llvm-ar-22",
        ranlib="llvm-ranlib-22",
        profile_guided=True,
    ),
    Side("gcc", cc="gcc", cxx="g++"),
    Side(
        "gcc-pgo-lto",
        "-flto=auto",
        cc="gcc",
        cxx="g++",
        ar="gcc-ar",
        ranlib="gcc-ranlib",
        profile_guided=True,
    ),
)


def instrumented(side: Side, profiles: Path) -> Side:
    return replace(side, flags=f"{side.flags} -fprofile-generate={profiles}")


def with_profile(side: Side, profiles: Path) -> Side:
    return replace(side, flags=f"{side.flags} -fprofile-use={profiles}")
