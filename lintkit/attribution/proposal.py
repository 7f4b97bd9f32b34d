"""From a tool's whole output to the edits that lintkit offers. Every fix comes through here."""

import bisect
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.attribution.align import common_ends
from lintkit.attribution.differences import own_edits
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.languages.language import Language
from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.errors import Refusal


class Proposal(NamedTuple):
    edits: list[Edit]
    #: No part could be cut out safely, so these are the tool's whole output, old problems too.
    whole: bool = False


class Damage(Refusal):
    """The tool's own output would harm the file. The message completes "after the tool this…"."""


def propose(
    lines: Sequence[bytes],
    formatted: Sequence[bytes],
    language: Language,
    earlier: Sequence[Earlier] = (),
    keeps_meaning: bool = False,
) -> Proposal:
    """Your edits towards `formatted`. With `keeps_meaning`, the syntax tree must stay the same."""
    edits = own_edits(lines, formatted, language, earlier)
    if not edits:
        return Proposal([])
    from lintkit.attribution.guard.guard import Guard  # a clean check needs none of its parsers

    whole = b"".join(formatted)
    guard = Guard(lines, whole, language.name, keeps_meaning)
    if guard.accepts(edits):
        return Proposal(edits)
    for text in (apply(lines, edits), whole):
        if guard.accepts(in_one := [_difference(lines, split_lines(text))]):
            return Proposal(in_one, whole=text != apply(lines, edits))

    def damage(count: int) -> str | None:
        return guard.damage(apply(lines, edits[:count]))

    # The first edit that does harm. If only the whole output does, the first of all.
    first = bisect.bisect_left(range(len(edits)), True, key=lambda n: bool(damage(n + 1)))
    harm = damage(len(edits)) or guard.damage(whole)
    raise Damage(str(harm), edits[first % len(edits)].start + 1)


def _difference(lines: Sequence[bytes], other: Sequence[bytes]) -> Edit:
    """One edit, from the first line that differs to the last."""
    head, tail = common_ends(lines, other)
    return Edit(head, len(lines) - tail, b"".join(other[head : len(other) - tail]))
