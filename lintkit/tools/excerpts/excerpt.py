"""Leaves the statements that a change did not touch out of a Python file and out of its base.

A formatter lays out a statement by itself, its depth and the statements next to it. So the excerpt
keeps the changed statements, their neighbours and the headers around them, and each run of other
statements becomes a one-word stand-in. Both versions lose the same lines, so whatever the
formatter makes of a stand-in is an old difference.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lintkit.attribution import align
from lintkit.attribution.languages.python_statements import DEFINITIONS, start_of
from lintkit.model.edits import Edit, split_lines
from lintkit.tools.excerpts.rules import Rules
from lintkit.tools.excerpts.source import STAND_IN, Source, without

_FEWEST_LINES_SAVED = 10


class Excerpt(NamedTuple):
    lines: list[bytes]
    base_lines: list[bytes]
    line_map: dict[int, int]
    origins: list[int | None]  # each line's index in the file; None for a stand-in

    def is_clean(self, formatted: bytes) -> bool:
        """Tells whether the formatter changed nothing but the blank lines around stand-ins."""
        around = re.compile(rb"(?:\r?\n)*([ \t]*%b)(?:\r?\n)+" % STAND_IN)
        return around.sub(rb"\1", formatted) == around.sub(rb"\1", b"".join(self.lines))

    def in_file(self, edits: Sequence[Edit]) -> list[Edit] | None:
        """Gives the same edits to the whole file, or None if one reaches what was left out."""
        moved = []
        for edit in edits:
            if None in self.origins[max(edit.start - 1, 0) : edit.end + 1]:
                return None
            before = self.origins[edit.start - 1] if edit.start else None
            start = 0 if before is None else before + 1
            moved.append(Edit(start, start + edit.end - edit.start, edit.text))
        return moved


def excerpt(text: bytes, base: bytes, rules: Rules) -> Excerpt | None:
    """Cuts an excerpt. Gives None where only the whole file is sure to be right, or is as quick."""
    lines, base_lines = split_lines(text), split_lines(base)
    if not (rules.admits(text) and rules.admits(base) and (source := rules.read(lines))):
        return None
    line_map = align.line_map(lines, base_lines)
    wanted = _touched(len(lines), len(base_lines), line_map)
    wanted.update(map(start_of, rules.always_kept(source)))
    runs = source.left_out(wanted, rules.neighbours)
    if sum(len(run) - 1 for run in runs) < _FEWEST_LINES_SAVED:
        return None
    short, origins = without(lines, runs)
    base_short, base_origins = without(
        base_lines, (range(line_map[run[0]], line_map[run[-1]] + 1) for run in runs)
    )
    ours, theirs = rules.read(short), rules.read(base_short)
    if not ours or not theirs or rules.signature(ours) != rules.signature(theirs):
        return None
    if len(shape := _shape(ours)) != len(runs) or shape != _shape(theirs):
        return None
    place = {origin: n for n, origin in enumerate(base_origins)}
    stand_ins = (n for n, origin in enumerate(base_origins) if origin is None)
    short_map = {
        n: next(stand_ins) if origin is None else place[line_map[origin]]
        for n, origin in enumerate(origins)
        if origin is None or origin in line_map
    }
    return Excerpt(short, base_short, short_map, origins)


def _touched(count: int, base_count: int, line_map: Mapping[int, int]) -> set[int]:
    """Picks the lines that are new, and those on either side of a deletion."""
    ends = {-1: -1, **line_map, count: base_count}
    touched = set(range(count)) - ends.keys()
    for line, base_line in ends.items():
        if ends.get(line + 1, base_line + 1) != base_line + 1:
            touched |= {max(line, 0), min(line + 1, count - 1)}
    return touched


def _shape(source: Source) -> list[list[object]]:
    """Says what each stand-in is inside of and what ends at it, which must stay the same.

    The end of a definition wants blank lines, however far below its header that is.
    """
    around: list[object] = []
    shape = []
    for statement, depth in zip(source.statements, source.depths, strict=True):
        if source.lines[statement.lineno - 1].strip() == STAND_IN:
            shape.append([*around, depth])
        del around[depth:]
        around.append(isinstance(statement, DEFINITIONS) and type(statement))
    return shape
