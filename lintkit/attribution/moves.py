"""Finds the blocks that a change removed in one place and added unchanged in another."""

import collections
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lintkit.attribution.align import Pair, line_map, pairs
from lintkit.model.check import File, Source
from lintkit.model.edits import split_lines

# Less than this turns up twice by chance. git's --color-moved asks for as many letters.
_FEWEST_LETTERS = 20
_FEWEST_LINES = 2
_MOST_CANDIDATES = 50


class Revision(NamedTuple):
    """Holds a file before and after a change. One that is new or deleted has only one side."""

    before: File | None
    after: File | None


class _Side:
    def __init__(self, file: File) -> None:
        self.file = file
        self.lines = [line.rstrip(b"\r\n") for line in split_lines(file.text)]
        #: The lines that the change added or removed, and that no move accounts for yet.
        self.free = set(range(len(self.lines)))
        #: The lines that a move accounts for, also those that a diff took for unchanged.
        self.moved: set[int] = set()


class _Block(NamedTuple):
    source: _Side
    lines: list[Pair]


def find_moves(revisions: Iterable[Revision]) -> dict[str, list[Source]]:
    """Gives for each path the files that its lines moved from. A line moves only once."""
    befores: dict[str, _Side] = {}
    afters = []
    for before, after in revisions:
        old = befores.setdefault(before.path, _Side(before)) if before else None
        if after:
            afters.append(new := _Side(after))
            kept = line_map(new.lines, old.lines) if old else {}
            new.free.difference_update(kept)
            if old:
                old.free.difference_update(kept.values())
    removed = collections.defaultdict(list)
    for old in befores.values():
        for index in sorted(old.free):
            removed[old.lines[index]].append((old, index))
    # Of lines that are alike, a diff may call the wrong one removed. So they are counted by text.
    spare = collections.Counter({text: len(places) for text, places in removed.items()})

    blocks = {new: list(_blocks(new, removed, spare)) for new in afters}
    moves = {}
    for new, found in blocks.items():
        by_source: dict[_Side, dict[int, int]] = collections.defaultdict(dict)
        for block in found:
            by_source[block.source].update([*block.lines, *_beyond_edits(new, block)])
        if by_source:
            moves[new.file.path] = [
                Source(old.file.path, old.file.text, lines) for old, lines in by_source.items()
            ]
    return moves


def _blocks(
    new: _Side, removed: dict[bytes, list[tuple[_Side, int]]], spare: collections.Counter[bytes]
) -> Iterator[_Block]:
    """Finds the moved blocks. Each grows from a line that was removed, the rarest first."""
    for start in sorted(new.free, key=lambda line: (len(removed.get(new.lines[line], ())), line)):
        if start in new.free and new.lines[start].strip() and spare[new.lines[start]] > 0:
            places = removed.get(new.lines[start], ())
            free = ((old, at) for old, at in places if at in old.free)
            runs = (
                _Block(old, _run(new, start, old, at, spare))
                for old, at in itertools.islice(free, _MOST_CANDIDATES)
            )
            block = max(runs, key=lambda run: len(run.lines), default=None)
            if block and is_substantial([new.lines[line] for line, _ in block.lines]):
                spare.subtract(new.lines[line] for line, _ in block.lines if line in new.free)
                _take(new, block.source, block.lines)
                yield block


def _run(
    new: _Side, start: int, old: _Side, at: int, spare: collections.Counter[bytes]
) -> list[Pair]:
    """Finds the lines around a pair that are the same on both sides, and are no copies."""
    run = []
    used: collections.Counter[bytes] = collections.Counter()
    for line, then, step in ((start, at, 1), (start - 1, at - 1, -1)):
        while 0 <= line < len(new.lines) and 0 <= then < len(old.lines):
            text = new.lines[line]
            used[text] += line in new.free and bool(text.strip())
            if text != old.lines[then] or used[text] > max(spare[text], 0) or line in new.moved:
                break
            run.append((line, then))
            line, then = line + step, then + step
    return sorted(run)


def is_substantial(lines: Sequence[bytes]) -> bool:
    """Tells whether these lines are too much to turn up twice by chance."""
    letters = len(re.findall(rb"[\w\x80-\xff]", b"".join(lines)))
    return letters >= _FEWEST_LETTERS and sum(map(bool, map(bytes.strip, lines))) >= _FEWEST_LINES


def _beyond_edits(new: _Side, block: _Block) -> list[Pair]:
    """Adds the ends that an edit inside a block cut off, which are too short to count alone."""
    found = []
    for (line, then), step in ((block.lines[0], -1), (block.lines[-1], 1)):
        ours, theirs = _free_from(new, line, step), _free_from(block.source, then, step)
        same = pairs([new.lines[n] for n in ours], [block.source.lines[n] for n in theirs])
        found += [(ours[x], theirs[y]) for x, y in same]
    _take(new, block.source, found)
    return found


def _free_from(side: _Side, line: int, step: int) -> list[int]:
    return list(itertools.takewhile(side.free.__contains__, itertools.count(line + step, step)))


def _take(new: _Side, old: _Side, lines: Sequence[Pair]) -> None:
    old.free.difference_update(then for _, then in lines)
    new.free.difference_update(line for line, _ in lines)
    new.moved.update(line for line, _ in lines)
