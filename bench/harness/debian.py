"""Finds or downloads the upstream tarball of a Debian source package."""

import platform
import re
import subprocess
from pathlib import Path

from .process import StepFailed


def upstream_tarball(package: str, downloads: Path, release: str = "") -> Path:
    """`release` is the code name of another Debian release than the machine's."""
    downloads = downloads / release
    if not _tarballs(package, downloads):
        _download(package, downloads, release)
    found = _tarballs(package, downloads)
    if len(found) != 1:
        raise StepFailed(
            f"expected one upstream tarball of {package} in {downloads}, found {len(found)}"
        )
    return found[0]


def as_source_entries(text: str) -> str:
    """Turns the binary entries of an APT sources file, in either format, into source entries."""
    text = re.sub(r"(?m)^Types:.*$", "Types: deb-src", text)
    text = re.sub(r"(?m)^[ \t]*deb-src\s.*$", "", text)
    return re.sub(r"(?m)^[ \t]*deb(?=\s)", "deb-src", text)


def _tarballs(package: str, downloads: Path) -> list[Path]:
    return [path for path in downloads.glob(f"{package}_*.orig.tar.*") if path.suffix != ".asc"]


def _download(package: str, downloads: Path, release: str) -> None:
    downloads.mkdir(parents=True, exist_ok=True)
    command = ["source", "--download-only", "--only-source", package]
    if not release and _apt_get(command, downloads).returncode == 0:
        return
    options = _private_source_index(downloads / "apt", release)
    _apt_get([*options, "update"], downloads)
    attempt = _apt_get([*options, *command], downloads)
    if attempt.returncode != 0:
        raise StepFailed(f"cannot download {package}: {' '.join(attempt.stderr.split())}")


def _private_source_index(folder: Path, release: str) -> list[str]:
    """APT options that use the machine's own mirrors as source entries, without root."""
    parts, lists = folder / "sources.list.d", folder / "lists"
    parts.mkdir(parents=True, exist_ok=True)
    (lists / "partial").mkdir(parents=True, exist_ok=True)
    apt, own = Path("/etc/apt"), platform.freedesktop_os_release()["VERSION_CODENAME"]
    for path in (*apt.glob("sources.list"), *apt.glob("sources.list.d/*")):
        if path.suffix in (".list", ".sources"):
            entries = as_source_entries(path.read_text())
            (parts / path.name).write_text(entries.replace(own, release or own))
    return [
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={parts}",
        f"-oDir::State::Lists={lists}",
        f"-oDir::Cache={folder}",
    ]


def _apt_get(arguments: list[str], cwd: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["apt-get", "-qq", *arguments], cwd=cwd, capture_output=True, text=True
        )
    except OSError as error:
        raise StepFailed(f"cannot run apt-get; put the upstream tarball in {cwd}") from error
