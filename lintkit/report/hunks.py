"""Lays edits out as the hunks of a unified diff."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lintkit.attribution.align import pairs
from lintkit.model.edits import Edit, split_lines

_CONTEXT = 3


class Hunk(NamedTuple):
    header: str
    rows: list[tuple[str, bytes]]  # " ", "-" or "+", and the line with its line end


def hunks(lines: Sequence[bytes], edits: Sequence[Edit]) -> Iterator[Hunk]:
    growth = 0
    for near in _clusters(_least(lines, edits)):
        start = at = max(near[0].start - _CONTEXT, 0)
        rows = []
        for edit in near:
            rows += [(" ", line) for line in lines[at : edit.start]]
            rows += [("-", line) for line in lines[edit.start : edit.end]]
            rows += [("+", line) for line in split_lines(edit.text)]
            at = edit.end
        rows += [(" ", line) for line in lines[at : at + _CONTEXT]]
        old, new = (sum(sign != other for sign, _ in rows) for other in "+-")
        yield Hunk(f"@@ -{_range(start, old)} +{_range(start + growth, new)} @@", rows)
        growth += new - old


def _range(start: int, count: int) -> str:
    return f"{start + 1 if count else start},{count}"


def _least(lines: Sequence[bytes], edits: Sequence[Edit]) -> list[Edit]:
    """Trims the edits to the lines that they change, and joins those that are adjacent."""
    spans: list[tuple[int, int, list[bytes]]] = []
    for edit in edits:
        old, new = lines[edit.start : edit.end], split_lines(edit.text)
        i = j = 0
        for x, y in (*pairs(old, new), (len(old), len(new))):
            if (x, y) != (i, j):
                start = edit.start + i
                added: list[bytes] = []
                if spans and spans[-1][1] == start:
                    start, _, added = spans.pop()
                added += new[j:y]
                spans.append((start, edit.start + x, added))
            i, j = x + 1, y + 1
    return [Edit(start, end, b"".join(added)) for start, end, added in spans]


def _clusters(edits: Sequence[Edit]) -> list[list[Edit]]:
    clusters: list[list[Edit]] = []
    for edit in edits:
        if not clusters or edit.start - clusters[-1][-1].end > 2 * _CONTEXT:
            clusters.append([])
        clusters[-1].append(edit)
    return clusters
