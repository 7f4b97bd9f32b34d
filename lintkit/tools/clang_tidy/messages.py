"""Turns clang-tidy's diagnostics into lintkit's messages."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from lintkit.model.errors import Refusal
from lintkit.model.findings import Message
from lintkit.tools.clang_tidy.database import path_in
from lintkit.tools.clang_tidy.diagnostics import Diagnostic, Remark
from lintkit.tools.clang_tidy.program import NAME
from lintkit.tools.presets.table import PRESETS

_MOST_NOTES = 10


def message_of(
    diagnostic: Diagnostic, source: str, root: str, is_judged: Callable[[str], bool]
) -> Message | None:
    """Gives the message, or None for a warning in a file that is not judged."""
    remark = diagnostic.remark
    path = path_in(root, remark.file)
    text, check = remark.text, diagnostic.check
    if not is_judged(path):
        is_kept = diagnostic.is_error or not remark.file
        return Message(text, source, code=check) if is_kept else None
    # Each source that includes a header would give its warning other notes.
    notes = diagnostic.notes[:_MOST_NOTES] if path == source else ()
    text += "".join(f"\n{_place(note, root)}note: {note.text}" for note in notes)
    number = re.search(PRESETS[NAME].measure, f"{check} {text}")
    measure = int(number[1]) if number else None
    return Message(text, path, remark.line, remark.line, remark.column, check, measure=measure)


def without_notes(message: Message) -> Message:
    """Gives what is the same in a message, whichever command and source brought it."""
    return replace(message, text=message.text.partition("\n")[0], level="error")


def does_not_compile(error: Remark, source: str, root: str, advice: str) -> Refusal:
    """Gives the reason why `source` was not judged."""
    is_here = path_in(root, error.file) == source
    place = "" if is_here else _place(error, root)
    reason = f"it does not compile: {place}{error.text}{advice}"
    return Refusal(reason, error.line if is_here else None)


def _place(remark: Remark, root: str) -> str:
    name = path_in(root, remark.file) or remark.file
    return f"{name}:{remark.line}: " if name else ""
