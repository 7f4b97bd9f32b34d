"""Reads a package's version from a lock file or a requirements file, for `version-from`."""

import posixpath
import re

from lintkit.config.formats import text_lines
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError

LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock")
_RELEASE = r"\d+(?:\.\d+)*"


def version_from(path: str, package: str, snapshot: Snapshot) -> str:
    """Gives the version of `package` that the file pins, as the key `version` would hold it."""
    content = snapshot.read(posixpath.normpath(path))
    if content is None:
        raise SetupError(f"git has no such file, so it gives no version of {package}.", path)
    find = locked_versions if path.endswith(".lock") else pinned_versions
    versions = find(package, "".join(text_lines(content, path)))
    if not versions:
        raise SetupError(
            f"it pins no release of {package}. Pin one there, or use `version` in place of "
            "`version-from`.",
            path,
        )
    # A file may have one for each version of Python, but every machine must run the same.
    return max(versions, key=as_numbers)


def locked_versions(package: str, text: str) -> list[str]:
    """Lists the versions in a lock file. Parsing a large one as TOML takes longer than a check."""
    entry = rf'(?im)^name = "{_any_spelling(package)}"\s+version = "({_RELEASE})"'
    return [_as_setting(version, "==") for version in re.findall(entry, text)]


def pinned_versions(package: str, text: str) -> list[str]:
    """Lists the versions that any text requires with `==` or `~=`."""
    name = rf"(?<![\w.-]){_any_spelling(package)}(?:\[[\w, ]+\])?"
    pins = re.findall(rf"(?im)^[^#\n]*?{name} *([=~]=) *({_RELEASE}(?:\.\*)?)(?!\.?\w)", text)
    return list(filter(None, (_as_setting(version, operator) for operator, version in pins)))


def as_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _any_spelling(package: str) -> str:
    return re.sub(r"[-_.]", "[-_.]", package)


def _as_setting(version: str, operator: str) -> str:
    """Spells a pin as a `version`, where "1.2" means the latest 1.2, as `~=1.2.3` does."""
    if operator == "~=" or version.endswith("*"):
        return version.rpartition(".")[0]
    return version + ".0" * (2 - version.count("."))
