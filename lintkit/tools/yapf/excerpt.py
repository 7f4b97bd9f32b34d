"""Leaves the statements that a change did not touch out of a Python file and out of its base.

yapf formats a statement by itself, its depth and the statements next to it. So the excerpt keeps
the changed statements, their neighbours and the headers around them, and each run of other
statements becomes a one-word stand-in. Both versions lose the same lines, so whatever the
formatter makes of a stand-in is an old difference.
"""

import ast
import bisect
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lintkit.attribution.languages.python import UNPARSABLE, parse
from lintkit.attribution.languages.python_statements import bodies, end_of, start_of, walk
from lintkit.model.edits import Edit
from lintkit.tools.yapf import distant_effects

STAND_IN = b"_lintkit_"
# Newer syntax may be past yapf's parser, and only the whole file would show that.
_SYNTAX = (3, 8)
_FEWEST_LINES_SAVED = 10


class Excerpt(NamedTuple):
    lines: list[bytes]
    base_lines: list[bytes]
    line_map: dict[int, int]
    origins: list[int | None]  # each line's index in the file; None for a stand-in

    def is_clean(self, formatted: bytes) -> bool:
        """Whether the formatter changed nothing but the blank lines around stand-ins."""
        around = re.compile(rb"(?:\r?\n)*([ \t]*%b)(?:\r?\n)+" % STAND_IN)
        return around.sub(rb"\1", formatted) == around.sub(rb"\1", b"".join(self.lines))

    def in_file(self, edits: Sequence[Edit]) -> list[Edit] | None:
        """The same edits to the whole file, or None if one reaches what was left out."""
        moved = []
        for edit in edits:
            if None in self.origins[max(edit.start - 1, 0):edit.end + 1]:
                return None
            before = self.origins[edit.start - 1] if edit.start else None
            start = 0 if before is None else before + 1
            moved.append(Edit(start, start + edit.end - edit.start, edit.text))
        return moved


def excerpt(
    lines: Sequence[bytes], base_lines: Sequence[bytes], line_map: Mapping[int, int]
) -> Excerpt | None:
    """None where only the whole file is sure to give the right result, or is as quick."""
    text = b"".join(lines)
    if any(STAND_IN in one or distant_effects.in_text(one) for one in (text, b"".join(base_lines))):
        return None
    try:
        tree = parse(text, _SYNTAX)
        statements = [statement for statement, _ in walk(tree.body)]
        if distant_effects.in_statements(statements, lines):
            return None
        needed = _needed(statements, _touched(len(lines), len(base_lines), line_map))
        runs = list(_left_out(tree.body, lines, needed))
        if sum(len(run) - 1 for run in runs) < _FEWEST_LINES_SAVED:
            return None
        short, origins = _without(lines, runs, lines, line_map=None)
        base_short, base_origins = _without(base_lines, runs, lines, line_map)
        shape = _shape(short)
        if shape is None or len(shape) != len(runs) or shape != _shape(base_short):
            return None
    except UNPARSABLE:
        return None
    place = {origin: n for n, origin in enumerate(base_origins)}
    stand_ins = (n for n, origin in enumerate(base_origins) if origin is None)
    short_map = {
        n: next(stand_ins) if origin is None else place[line_map[origin]]
        for n, origin in enumerate(origins) if origin is None or origin in line_map
    }
    return Excerpt(short, base_short, short_map, origins)


def _touched(count: int, base_count: int, line_map: Mapping[int, int]) -> set[int]:
    """Lines that are new, and those on either side of a deletion."""
    ends = {-1: -1, **line_map, count: base_count}
    touched = set(range(count)) - ends.keys()
    for line, base_line in ends.items():
        if ends.get(line + 1, base_line + 1) != base_line + 1:
            touched |= {max(line, 0), min(line + 1, count - 1)}
    return touched


def _needed(statements: list[ast.stmt], touched: set[int]) -> list[int]:
    """The first lines of the statements to keep: those touched, and the ones next to them."""
    starts = [start_of(statement) for statement in statements]
    kept = set()
    for line in touched:
        at = bisect.bisect(starts, line) - 1
        first = at
        if at >= 0 and line < end_of(statements[at]):
            first = bisect.bisect_left(starts, starts[at]) - 1
        kept.update(starts[max(first, 0):at + 2])
    return sorted(kept)


def _left_out(body: list[ast.stmt], lines: Sequence[bytes], needed: list[int]) -> Iterator[range]:
    """The runs of lines to leave out, each with the comments and blank lines around it."""
    run: list[ast.stmt] = []
    floor = 0
    for index, statement in enumerate(body):
        start, end = start_of(statement), end_of(statement)
        following = start_of(body[index + 1]) if index + 1 < len(body) else end
        alone = not lines[statement.lineno - 1][:statement.col_offset].strip() and following >= end
        if alone and bisect.bisect_left(needed, start) == bisect.bisect_left(needed, end):
            run.append(statement)
            continue
        if run:
            yield _span(run, lines, floor)
        run, floor = [], end
        for inner in bodies(statement):
            yield from _left_out(inner, lines, needed)
    if run:
        yield _span(run, lines, floor)


def _span(run: list[ast.stmt], lines: Sequence[bytes], floor: int) -> range:
    start, end = start_of(run[0]), end_of(run[-1])
    while start > floor and _is_filler(lines[start - 1]):
        start -= 1
    while end < len(lines) and _is_filler(lines[end]):
        end += 1
    return range(start, end)


def _is_filler(line: bytes) -> bool:
    return line.lstrip()[:1] in (b"", b"#")


def _without(
    version: Sequence[bytes], runs: list[range], lines: Sequence[bytes],
    line_map: Mapping[int, int] | None
) -> tuple[list[bytes], list[int | None]]:
    """`version` with a stand-in for each run of `lines`, and where each of its lines was."""
    short: list[bytes] = []
    origins: list[int | None] = []
    line_end = b"\r\n" if version[0].endswith(b"\r\n") else b"\n"
    done = 0
    for run in runs:
        first, last = run[0], run[-1]
        if line_map is not None:
            first, last = line_map[first], line_map[last]
        code = next(lines[n] for n in run if not _is_filler(lines[n]))
        short += [*version[done:first], code[:len(code) - len(code.lstrip())] + STAND_IN + line_end]
        origins += [*range(done, first), None]
        done = last + 1
    return [*short, *version[done:]], [*origins, *range(done, len(version))]


def _shape(lines: list[bytes]) -> list[int] | None:
    """The depth of each stand-in, which tells that the lines left out mean the same in the base."""
    walked = list(walk(parse(b"".join(lines), _SYNTAX).body))
    if distant_effects.in_statements([statement for statement, _ in walked], lines):
        return None
    return [depth for statement, depth in walked if lines[statement.lineno - 1].strip() == STAND_IN]
