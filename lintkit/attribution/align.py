"""Pairs the equal items of two sequences, the way a person would read the change.

Items that occur once on each side are paired first (a patience diff), so that a brace or a
blank line is never what ties two unrelated parts together.
"""

import bisect
import collections
from codecs import BOM_UTF8
from collections.abc import Sequence

lazy from rapidfuzz.distance import Levenshtein

type Pair = tuple[int, int]


def line_map(lines: Sequence[bytes], earlier: Sequence[bytes]) -> dict[int, int]:
    """Maps each line that a change left alone to its index in `earlier`. Line ends do not count."""
    return dict(pairs(_bare(lines), _bare(earlier)))


def _bare(lines: Sequence[bytes]) -> list[bytes]:
    bare = [line.rstrip(b"\r\n") for line in lines]
    return [bare[0].removeprefix(BOM_UTF8), *bare[1:]] if bare else []


def pairs(a: Sequence[bytes], b: Sequence[bytes]) -> list[Pair]:
    """Gives the indices of the items that are the same in `a` and `b`, in order on both sides."""
    found: list[Pair] = []
    todo = [(0, len(a), 0, len(b))]
    while todo:
        i, i_end, j, j_end = todo.pop()
        head, tail = common_ends(a[i:i_end], b[j:j_end])
        found += zip(range(i, i + head), range(j, j + head), strict=True)
        found += zip(range(i_end - tail, i_end), range(j_end - tail, j_end), strict=True)
        i, i_end, j, j_end = i + head, i_end - tail, j + head, j_end - tail
        if i == i_end or j == j_end:
            continue
        left, right = a[i:i_end], b[j:j_end]
        if not (fixed := [(i + x, j + y) for x, y in anchors(left, right)]):
            found += [(i + x, j + y) for x, y in _repeated_pairs(left, right)]
            continue
        found += fixed
        for x, y in (*fixed, (i_end, j_end)):
            if x > i and y > j:
                todo.append((i, x, j, y))
            i, j = x + 1, y + 1
    return sorted(found)


def anchors(a: Sequence[bytes], b: Sequence[bytes]) -> list[Pair]:
    """Finds the longest run, in order on both sides, of the items that occur once in each."""
    in_a, in_b = collections.Counter(a), collections.Counter(b)
    place = {item: j for j, item in enumerate(b) if in_b[item] == 1 and item}
    ends: list[int] = []  # ends[n]: the lowest place at which a run of n + 1 can end
    ranked = []
    for i, item in enumerate(a):
        if item in place and in_a[item] == 1:
            rank = bisect.bisect(ends, place[item])
            ends[rank : rank + 1] = [place[item]]
            ranked.append((rank, i, place[item]))
    run: list[Pair] = []
    for rank, i, j in reversed(ranked):
        if rank == len(ends) - 1 - len(run):
            run.append((i, j))
    return run[::-1]


def common_ends(a: Sequence[bytes], b: Sequence[bytes]) -> tuple[int, int]:
    """Counts the items that the two share at their start, and at their end."""
    most = min(len(a), len(b))
    head = next((n for n in range(most) if a[n] != b[n]), most)
    tail = next((n for n in range(most) if a[~n] != b[~n]), most)
    if head + tail > most:
        # An insertion that could be in several places most likely starts after a blank line,
        # or is at the very start and ends in one. Otherwise it comes last.
        longer = max(a, b, key=len)
        starts = range(head, most - tail - 1, -1)
        head = next((n for n in starts if not longer[(n or len(longer) - most) - 1]), head)
    return head, min(tail, most - head)


def _repeated_pairs(a: Sequence[bytes], b: Sequence[bytes]) -> list[Pair]:
    number = {item: n for n, item in enumerate(set(a) & set(b))}
    in_a = [i for i, item in enumerate(a) if item in number]
    in_b = [j for j, item in enumerate(b) if item in number]
    if len(number) <= 1 or [a[i] for i in in_a] == [b[j] for j in in_b]:
        return list(zip(in_a, in_b, strict=False))
    steps = Levenshtein.opcodes([number[a[i]] for i in in_a], [number[b[j]] for j in in_b])
    return [
        (in_a[block.a + n], in_b[block.b + n])
        for block in steps.as_matching_blocks()
        for n in range(block.size)
    ]
