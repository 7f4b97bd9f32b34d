"""Finds the versions that requirements files and project metadata pin."""

from collections.abc import Iterator

from lintkit.config.version_files import LOCK_FILES, locked_versions, pinned_versions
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


def required_versions(package: str, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Lists each pinned version of `package` with its file, those at the root first."""
    for path in sorted(_FILES.select(snapshot.files), key=lambda path: path.count("/")):
        text = (snapshot.read(path) or b"").decode(errors="replace")
        for version in pinned_versions(package, text):
            yield version, path


def lock_file_of(package: str, snapshot: Snapshot) -> str | None:
    """Finds the lock file that has `package`, which may be only because another needs it."""
    for path in LOCK_FILES:
        if locked_versions(package, (snapshot.read(path) or b"").decode(errors="replace")):
            return path
    return None
