"""Turns a tool's whole output into the edits that lintkit offers. Every fix comes through here."""

import bisect
from collections.abc import Sequence

from lintkit.attribution.align import common_ends
from lintkit.attribution.differences import Proposal, own_edits
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.languages.language import Language
from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.errors import Refusal
lazy from lintkit.attribution.guard.guard import Guard


class Damage(Refusal):
    """The tool's own output would harm the file. The message completes "after the tool this…"."""


def propose(
    lines: Sequence[bytes],
    formatted: Sequence[bytes],
    language: Language,
    earlier: Sequence[Earlier] = (),
    keeps_meaning: bool = False,
) -> Proposal:
    """Gives your edits towards `formatted`, once the guard has accepted them.

    Where it does not, they are joined into one edit, or else give way to the tool's whole output.
    Raises `Damage` if that fails too. With `keeps_meaning`, the syntax tree must stay the same.
    """
    own = own_edits(lines, formatted, language, earlier)
    if not (edits := own.edits):
        return own
    whole = b"".join(formatted)
    guard = Guard(lines, whole, language.name, keeps_meaning)
    if guard.accepts(edits):
        return own
    for text in (apply(lines, edits), whole):
        if guard.accepts(in_one := [_difference(lines, split_lines(text))]):
            is_whole = text != apply(lines, edits)
            return Proposal(in_one, is_whole, own.takes_in_old or is_whole)

    def damage(count: int) -> str | None:
        return guard.damage(apply(lines, edits[:count]))

    # The first edit that does harm. If only the whole output does, the first of all.
    first = bisect.bisect_left(range(len(edits)), True, key=lambda n: bool(damage(n + 1)))
    harm = damage(len(edits)) or guard.damage(whole)
    raise Damage(str(harm), edits[first % len(edits)].start + 1)


def _difference(lines: Sequence[bytes], other: Sequence[bytes]) -> Edit:
    """Makes one edit that reaches from the first line that differs to the last."""
    head, tail = common_ends(lines, other)
    return Edit(head, len(lines) - tail, b"".join(other[head : len(other) - tail]))
