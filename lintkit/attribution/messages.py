"""Which messages of a linter or a rule count as yours.

A message is old when the base had it on the same unchanged line, as often. It is the same
message if, numbers aside, it has no word that the base's lacked.
"""

import collections
import re
from collections.abc import Callable, Iterable, Sequence

from lintkit.attribution.align import line_map
from lintkit.model.check import File, Source
from lintkit.model.edits import split_lines
from lintkit.model.errors import Refusal, Unfinished
from lintkit.model.findings import Finding

# Some tools quote the source, with the lines around it, as in ` 12 | x = 1`. And a note may
# be given only once, so that it passes to the next message when the first is mended.
_ASIDES = r"(?m)(?<=\n)( *\d* \||(.*:\d+: )?note: ).*"


def own_findings(
    find: Callable[[File], list[Finding]], file: File, earlier: Sequence[File]
) -> tuple[Finding, ...]:
    """What `find` says of `file`, less what it said of the same, unchanged lines in a base."""
    findings = find(file)
    for base in earlier:
        if findings and (old := _of_base(find, base)):
            findings = new_messages(findings, file, old, base)
    return tuple(findings)


def _of_base(find: Callable[[File], list[Finding]], base: File) -> list[Finding]:
    try:
        return find(base)
    except Unfinished:
        raise
    except Refusal:
        return []  # it has no messages to excuse anything with


def new_messages(
    findings: Sequence[Finding], file: File, old: Iterable[Finding], base: File
) -> list[Finding]:
    """The `findings` of `file` that are not among the `old` ones of its `base`."""
    mapped = _unchanged_lines(file, base)
    # A message may spell the path, also as a module or as a header guard.
    renamed = words(f"{base.path} {file.path}") if base.path != file.path else frozenset()
    had: dict[tuple[int | None, ...], list[frozenset[str]]] = collections.defaultdict(list)
    for one in old:
        had[tuple(_lines(one))].append(words(one.message) - renamed)

    def is_new(finding: Finding, place: tuple[int | None, ...], exactly: bool) -> bool:
        said = words(finding.message) - renamed
        for index, then in enumerate(had.get(place, ())):
            if said == then or (said < then and not exactly):
                del had[place][index]
                return False
        return True

    new = list(findings)
    for exactly in (True, False):  # so that a short message does not use up a longer one's twin
        new = [one for one in new if is_new(one, tuple(map(mapped.get, _lines(one))), exactly)]
    # "No module docstring" stays on line 1 when a line is put above the one that was first.
    if 1 not in mapped and 1 in mapped.values() and not isinstance(base, Source):
        new = [one for one in new if one.end_line != 1 or is_new(one, (1,), False)]
    return new


def on_changed_lines(findings: Sequence[Finding], file: File, base: File) -> list[Finding]:
    """For a change that repairs what stopped the tool in the base."""
    mapped = _unchanged_lines(file, base)
    return [one for one in findings if not all(line in mapped for line in _lines(one))]


def words(message: str) -> frozenset[str]:
    """Without numbers, and so without plurals."""
    found = re.findall(r"[^\W_]+", re.sub(_ASIDES, "", message).lower())
    return frozenset(word.removesuffix("s") or word for word in found if not word.isdigit())


def _unchanged_lines(file: File, base: File) -> dict[int, int]:
    if isinstance(base, Source):
        return {new + 1: then + 1 for new, then in base.moved.items()}
    lines, base_lines = split_lines(file.text), split_lines(base.text)
    mapped = {new + 1: then + 1 for new, then in line_map(lines, base_lines).items()}
    # Line 0, the file as a whole, is in every version, and so is the place past the last line.
    return mapped | {0: 0, len(lines) + 1: len(base_lines) + 1}


def _lines(finding: Finding) -> range:
    return range(finding.line, finding.end_line + 1)
