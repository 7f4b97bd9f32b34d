"""Tells whether a tool is a black that can be given excerpts."""

import contextlib
import posixpath
import re
from collections.abc import Sequence

from lintkit.config.formats import tool_table
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import LintkitError
from lintkit.model.paths import folders_above
from lintkit.tools.command.command import CommandTool
from lintkit.tools.contract import Depends
from lintkit.tools.presets.lookup import program_words

#: The releases under which excerpts were compared with whole files (benchmarks/excerpts.py).
EXCERPT_VERSIONS = {
    "23.12.1",
    "24.4.2",
    "24.8.0",
    "24.10.0",
    "25.1.0",
    "25.9.0",
    "25.12.0",
    "26.1.0",
    "26.12.0",
}
_SETTINGS = "pyproject.toml"
_ORDINARY_COMMAND = (
    r"black( (-[qSC]|--(quiet|safe|fast|preview|unstable|skip-string-normalization"
    r"|skip-magic-trailing-comma)|(-[lt]|--(line-length|target-version|enable-unstable-feature"
    r"|required-version|(force-|extend-)?exclude|include))[ =]?\S+))* \{paths\}"
)
_ODD_SETTINGS = {"pyi", "ipynb", "skip_source_first_line", "code"}


def takes_excerpts(tool: CommandTool, snapshot: Snapshot, paths: Sequence[str]) -> bool:
    """Whether `tool` is a black that treats each of `paths` alike, alone or among the others."""
    if not (tool.rewrites and tool.keeps_to_its_files and _SETTINGS in tool.setting_files()):
        return False
    with contextlib.suppress(LintkitError):  # its own run will report that
        if not re.fullmatch(_ORDINARY_COMMAND, " ".join(program_words(tool.program.command))):
            return False
        folders = {up for path in paths for up in folders_above(posixpath.dirname(path))}
        files = (posixpath.join(folder, _SETTINGS) for folder in folders)
        settings = [
            key
            for file in files
            for key in tool_table(snapshot.read(file) or b"", file, "black") or ()
        ]
        return (
            tool.version() in EXCERPT_VERSIONS
            and tool.depends() is Depends.FILE
            and not tool.is_project_wide
            and _ODD_SETTINGS.isdisjoint(key.lstrip("-").replace("-", "_") for key in settings)
        )
    return False
