"""What attribution needs of a base."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Earlier(NamedTuple):
    """A base version of the file."""

    lines: Sequence[bytes]
    formatted: Sequence[bytes]
    line_map: Mapping[int, int]  # from the file's unchanged lines to these
