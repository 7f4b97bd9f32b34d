"""Tells when a project is written for a newer Python than lintkit's own parser knows."""

import posixpath
import re
import sys

from lintkit.attribution.languages.python import Python
from lintkit.config.settings import TOOL_CONFIGS
from lintkit.git.snapshot import Snapshot
from lintkit.model.paths import folders_above

_SETTINGS = {"pyproject.toml", "setup.cfg", "ruff.toml", ".ruff.toml", *TOOL_CONFIGS}
# As in `requires-python = ">=3.16"`, `target-version = ["py315", "py316"]` and `--py316-plus`.
_OLDEST = (
    rb"""(?:requires-python|python_requires)\s*=[^\n#]*?(?:>=?|[~=]=)\s*3\.(\d+)"""
    rb"""|target-version\W+py3(\d+)|--py3(\d+)-plus"""
)


class NewerPython(Python):
    """Cuts a file as any Python is cut. The guard has no parser for it, so tests only its words."""

    name = "newer Python"


def needs_newer_python(snapshot: Snapshot, path: str) -> bool:
    """Tells whether the settings above `path` let tools write syntax that this Python lacks."""
    return any(
        int(found[found.lastindex or 0]) > sys.version_info.minor
        for folder in folders_above(posixpath.dirname(path))
        for name in _SETTINGS
        for found in re.finditer(_OLDEST, snapshot.read(posixpath.join(folder, name)) or b"")
    )
