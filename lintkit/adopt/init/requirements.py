"""Finds the versions that requirements files and project metadata pin."""

import re
from collections.abc import Iterator

from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Patterns

# Deeper ones belong to examples and vendored projects more often than to this one.
_FILES = Patterns(
    [
        *(f"{folder}*requirements*.{end}" for folder in ("/", "/*/") for end in ("txt", "in")),
        "/requirements/*.txt",
        "/requirements/*.in",
        "/pyproject.toml",
        "/setup.cfg",
        "/setup.py",
        "/tox.ini",
    ]
)


_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock")


def pinned_versions(package: str, text: str) -> list[str]:
    pin = rf"(?im)^[^#\n]*?(?<![\w.-]){package}(?:\[[\w,]+\])? *([=~])= *(\d+(?:\.\d+)*)(?!\.?\w)"
    # `~=1.2.3` takes the latest 1.2, as the version "1.2" does.
    found = (one if sign == "=" else one.rpartition(".")[0] for sign, one in re.findall(pin, text))
    return list(filter(None, found))


def required_versions(package: str, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """(version, file) for each pin of `package`, those at the root first."""
    for path in sorted(_FILES.select(snapshot.files), key=lambda path: path.count("/")):
        text = (snapshot.read(path) or b"").decode(errors="replace")
        for version in pinned_versions(package, text):
            yield version, path


def locked_versions(package: str, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """As `required_versions`. A lock file also lists what only other packages need."""
    for path in _LOCK_FILES:
        text = (snapshot.read(path) or b"").decode(errors="replace")
        for version in re.findall(rf'(?m)^name = "{package}"\s+version = "([\d.]+)"', text):
            yield version, path
