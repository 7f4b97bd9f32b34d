"""Asks black about excerpts, on its standard input."""

import itertools
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from lintkit.checkout.workspace import Workspace
from lintkit.config.formats import tool_table
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File
from lintkit.model.edits import split_lines
from lintkit.model.paths import folders_above
from lintkit.processes.process import Finished
from lintkit.tools.excerpts.excerpts import Excerpts
lazy from lintkit.tools.excerpts.black_rules import BlackRules
lazy from lintkit.tools.excerpts.excerpt import Excerpt
lazy from lintkit.tools.excerpts.rules import Rules
lazy from lintkit.tools.excerpts.source import is_filler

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
# black prints an excluded file as it is, which would pass for a verdict. Its safety checks are
# left to the run whose output is used.
_ON_STANDARD_INPUT = ("--force-exclude=(?!)", "--fast", "--quiet")

#: Runs the configured black with these further arguments, and this standard input.
type Call = Callable[[Workspace, Sequence[str], bytes], Finished]


def is_ordinary(
    command: Sequence[str], version: str, snapshot: Snapshot, paths: Sequence[str]
) -> bool:
    """Tells whether this black treats each of `paths` alike, alone or among the others."""
    if version not in EXCERPT_VERSIONS or not re.fullmatch(_ORDINARY_COMMAND, " ".join(command)):
        return False
    folders = {up for path in paths for up in folders_above(posixpath.dirname(path))}
    files = (posixpath.join(folder, _SETTINGS) for folder in folders)
    keys = (
        key for file in files for key in tool_table(snapshot.read(file) or b"", file, "black") or ()
    )
    return _ODD_SETTINGS.isdisjoint(key.lstrip("-").replace("-", "_") for key in keys)


class BlackExcerpts(Excerpts):
    """Tells which files black need not be run on. It is given the others whole."""

    def __init__(self, call: Call, paths: Sequence[str]) -> None:
        self._call = call
        self.paths = [path for path in paths if not path.endswith((".pyi", ".ipynb"))]

    def rules(self) -> Rules:
        return BlackRules()

    def is_clean(self, workspace: Workspace, file: File, part: Excerpt | None) -> bool:
        arguments = *_ON_STANDARD_INPUT, f"--stdin-filename={file.path}", "-"
        done = self._call(workspace, arguments, _spaced(part, file.text) if part else file.text)
        if done.status:
            return False
        return part.is_clean(done.stdout) if part else done.stdout == file.text


def _spaced(part: Excerpt, text: bytes) -> bytes:
    """Puts the file's blank lines around each stand-in, as black formats twice what it changes."""
    lines = split_lines(text)
    origins = [-1, *part.origins, len(lines)]
    spaced = []
    for line, before, origin, after in zip(
        part.lines, origins, origins[1:], origins[2:], strict=False
    ):
        if origin is None and before is not None and after is not None:
            gap = lines[before + 1 : after]
            code_end = len(gap) - len(list(itertools.takewhile(is_filler, reversed(gap))))
            spaced += [*_blank_start(gap), line, *_blank_start(gap[code_end:])]
        else:
            spaced.append(line)
    return b"".join(spaced)


def _blank_start(lines: list[bytes]) -> Iterator[bytes]:
    return itertools.takewhile(bytes.isspace, lines)
