"""Describes a base to the code that tells old differences from new ones."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Earlier(NamedTuple):
    """Holds a base's version of the file, and what the tools make of it."""

    lines: Sequence[bytes]
    formatted: Sequence[bytes]
    line_map: Mapping[int, int]  # from the file's unchanged lines to these
