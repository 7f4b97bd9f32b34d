"""Reads a Python file as statements, and finds the runs of them that can be left out."""

import ast
import bisect
import re
from collections.abc import Iterable, Iterator, Sequence

from lintkit.attribution.languages.python import parse
from lintkit.attribution.languages.python_statements import bodies, end_of, start_of, walk

STAND_IN = b"_lintkit_"
# The parser refuses most newer syntax, so such a file goes whole. `newer_syntax` finds the rest.
_SYNTAX = (3, 12)


class Source:
    def __init__(self, lines: Sequence[bytes]) -> None:
        """Raises one of `UNPARSABLE`."""
        self.lines = lines
        self.text = b"".join(lines)
        self.body = parse(self.text, _SYNTAX).body
        walked = list(walk(self.body))
        #: In the order of the file. The next two lists go with this one.
        self.statements = [statement for statement, _ in walked]
        self.depths = [depth for _, depth in walked]
        self.starts = list(map(start_of, self.statements))

    def own_text(self, statement: ast.stmt) -> bytes:
        """Gives its lines up to the next statement, which may be the first of its body."""
        start = start_of(statement)
        following = bisect.bisect(self.starts, start)
        end = self.starts[following] if following < len(self.starts) else None
        return b"".join(self.lines[start:end])

    def matching(self, pattern: bytes) -> Iterator[ast.stmt]:
        """Gives the statements in whose own text a match ends.

        This is far quicker than a tree walk.
        """
        line = offset = done = 0
        for found in re.finditer(pattern, self.text):
            line += self.text.count(b"\n", offset, found.end())
            offset = found.end()
            if (end := bisect.bisect(self.starts, line)) > done:
                yield from self.statements[
                    bisect.bisect_left(self.starts, self.starts[end - 1]) : end
                ]
                done = end

    def starts_its_line(self, statement: ast.stmt) -> bool:
        return not self.lines[statement.lineno - 1][: statement.col_offset].strip()

    def left_out(self, wanted: Iterable[int], neighbours: int) -> list[range]:
        """Gives the runs of lines that the `wanted` ones can do without.

        What stays is their statements, some on either side, and the headers around those.
        """
        starts, kept = self.starts, set()
        for line in wanted:
            at = bisect.bisect(starts, line) - 1
            before = at
            if at >= 0 and line < end_of(self.statements[at]):
                before = bisect.bisect_left(starts, starts[at]) - 1
            kept.update(starts[max(before + 1 - neighbours, 0) : at + 1 + neighbours])
        return list(self._runs(self.body, sorted(kept)))

    def _runs(self, body: list[ast.stmt], kept: list[int]) -> Iterator[range]:
        run: list[ast.stmt] = []
        floor = 0
        for index, statement in enumerate(body):
            start, end = start_of(statement), end_of(statement)
            following = start_of(body[index + 1]) if index + 1 < len(body) else end
            alone = self.starts_its_line(statement) and following >= end
            if alone and bisect.bisect_left(kept, start) == bisect.bisect_left(kept, end):
                run.append(statement)
                continue
            if run:
                yield self._span(run, floor)
            run, floor = [], end
            for inner in bodies(statement):
                yield from self._runs(inner, kept)
        if run:
            yield self._span(run, floor)

    def _span(self, run: list[ast.stmt], floor: int) -> range:
        """Gives a statement's lines, with the comments and blank lines around it."""
        start, end = start_of(run[0]), end_of(run[-1])
        while start > floor and is_filler(self.lines[start - 1]):
            start -= 1
        while end < len(self.lines) and is_filler(self.lines[end]):
            end += 1
        return range(start, end)


def is_filler(line: bytes) -> bool:
    return line.lstrip()[:1] in (b"", b"#")


def without(lines: Sequence[bytes], runs: Iterable[range]) -> tuple[list[bytes], list[int | None]]:
    """Gives `lines` with a stand-in for each run, and where each line of that was."""
    short: list[bytes] = []
    origins: list[int | None] = []
    line_end = b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"
    done = 0
    for run in runs:
        code = next(lines[n] for n in run if not is_filler(lines[n]))
        indent = code[: len(code) - len(code.lstrip())]
        short += [*lines[done : run.start], indent + STAND_IN + line_end]
        origins += [*range(done, run.start), None]
        done = run.stop
    return [*short, *lines[done:]], [*origins, *range(done, len(lines))]
