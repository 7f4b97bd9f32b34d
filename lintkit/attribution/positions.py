"""Finds where the lines of a rewritten text were before."""

from collections.abc import Sequence

from lintkit.attribution.align import line_map


def origins(lines: Sequence[bytes], earlier: Sequence[bytes]) -> list[int]:
    """Gives each of `lines`, and their end, an index in `earlier`: its own, or the nearest."""
    last = max(len(earlier) - 1, 0)
    found: list[int] = []
    start = 0  # where the lines that were replaced begin
    for line, then in (*line_map(lines, earlier).items(), (len(lines), len(earlier))):
        found += [min(start + n, max(then - 1, start), last) for n in range(line - len(found))]
        found.append(min(then, last))
        start = then + 1
    return found
