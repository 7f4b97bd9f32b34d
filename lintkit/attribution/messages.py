"""Which messages of a linter or a rule count as yours."""

import collections
import re
from collections.abc import Callable, Sequence

from lintkit.attribution.align import line_map
from lintkit.model.check import File
from lintkit.model.edits import split_lines
from lintkit.model.errors import Refusal, Unfinished
from lintkit.model.findings import LINE_NUMBER_IN_MESSAGE, Finding


def own_findings(find: Callable[[File], list[Finding]], file: File,
                 earlier: Sequence[File]) -> tuple[Finding, ...]:
    """What `find` says of `file`, less what it said of the same, unchanged lines in a base."""
    findings = find(file)
    for base in earlier:
        if findings and (old := _of_base(find, base)):
            findings = _not_in(old, base, findings, file)
    return tuple(findings)


def _of_base(find: Callable[[File], list[Finding]], base: File) -> list[Finding]:
    try:
        return find(base)
    except Unfinished:
        raise
    except Refusal:
        return []  # it has no messages to excuse anything with


def _not_in(old: list[Finding], base: File, findings: list[Finding], file: File) -> list[Finding]:
    lines, base_lines = split_lines(file.text), split_lines(base.text)
    mapped = {new + 1: then + 1 for new, then in line_map(lines, base_lines).items()}
    # Line 0, the file as a whole, is in every version, and so is the place past the last line.
    mapped |= {0: 0, len(lines) + 1: len(base_lines) + 1}
    gist = _gist(base.path, file.path)

    # Counted, so that a second message of a kind on a line is new.
    had: collections.Counter[object] = collections.Counter(
        (tuple(_lines(one)), gist(one.message)) for one in old
    )

    def is_new(finding: Finding, in_base: tuple[int | None, ...]) -> bool:
        mark = in_base, gist(finding.message)
        had[mark] -= 1
        return had[mark] < 0

    new = [one for one in findings if is_new(one, tuple(map(mapped.get, _lines(one))))]
    # "No module docstring" stays on line 1 when a line is put above the one that was first.
    if 1 not in mapped and 1 in mapped.values():
        new = [one for one in new if one.end_line != 1 or is_new(one, (1, ))]
    return new


def _lines(finding: Finding) -> range:
    return range(finding.line, finding.end_line + 1)


def _gist(old_path: str, path: str) -> Callable[[str], str]:
    """Drops from a message what changes when its line moves or its file is renamed."""
    moving = LINE_NUMBER_IN_MESSAGE
    if old_path != path:
        # A path is also spelled as a module or as a header guard.
        words = "|".join(re.findall(r"[^\W_]+", f"{old_path} {path}"))
        word = rf"(?:{words})(?![^\W_])"
        moving += rf"|(?<![^\W_]){word}(?:[\W_]+{word})*"
    return lambda message: re.sub(moving, "", message, flags=re.IGNORECASE)
