"""From a tool's whole output to the edits that lintkit offers. Every fix comes through here."""

import bisect
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.attribution.differences import Earlier, own_edits
from lintkit.attribution.languages.language import Language
from lintkit.model.edits import Edit, apply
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
    keeps_meaning: bool = False
) -> Proposal:
    """Your edits towards `formatted`. With `keeps_meaning`, the syntax tree must stay the same."""
    edits = own_edits(lines, formatted, language, earlier)
    before = b"".join(lines)

    def damage(count: int) -> str | None:
        try:
            return language.damage(before, apply(lines, edits[:count]), keeps_meaning)
        except Refusal:
            if keeps_meaning:
                raise
            return None  # syntax newer than this Python; the next pass has the tool parse it

    if edits and (harm := damage(len(edits))):
        first = bisect.bisect_left(range(len(edits)), True, key=lambda n: bool(damage(n + 1)))
        raise Damage(harm, edits[first].start + 1)
    return Proposal(edits)
