"""Reads the file that `--export-fixes` writes, which has every message and its fix-it as data."""

import bisect
import functools
import os
import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
lazy import yaml

from lintkit.model.errors import Refusal
from lintkit.tools.clang_tidy.overlay import Overlay


class Replacement(Struct, frozen=True, order=True, array_like=True):
    """Puts `text` in place of `length` bytes of a file."""

    file: str
    offset: int
    length: int
    text: str

    @property
    def adds_an_include(self) -> bool:
        """Tells whether it only inserts an `#include` line."""
        return not self.length and self.text.lstrip().startswith("#include")


class Remark(Struct, frozen=True, array_like=True):
    """Holds a text about a place. The file is a real, full name, or empty if there is none."""

    text: str
    file: str = ""
    line: int = 0
    column: int = 0


class Diagnostic(Struct, frozen=True, array_like=True):
    """Holds one warning or error, with its notes and its fix-it."""

    check: str
    remark: Remark
    notes: tuple[Remark, ...] = ()
    fix: tuple[Replacement, ...] = ()

    @property
    def is_error(self) -> bool:
        """Tells whether the source does not compile. A warning under -Werror keeps its name."""
        return self.check == "clang-diagnostic-error"


def read_exported(content: bytes, directory: str, overlay: Overlay) -> list[Diagnostic]:
    """Reads the diagnostics of a compiler that ran in `directory`."""

    @functools.cache
    def line_starts(file: str) -> list[int]:
        return [0, *(end.end() for end in re.finditer(b"\n", overlay.read(file) or b""))]

    def file_of(place: dict[str, Any]) -> str:
        name = place.get("FilePath")
        return overlay.real(os.path.join(directory, name)) if name else ""

    def remark(said: dict[str, Any]) -> Remark:
        if not (file := file_of(said)):
            return Remark(said["Message"])
        offset, starts = int(said["FileOffset"]), line_starts(file)
        line = bisect.bisect_right(starts, offset)
        return Remark(said["Message"], file, line, offset - starts[line - 1] + 1)

    def diagnostic(entry: dict[str, Any]) -> Diagnostic:
        said = entry["DiagnosticMessage"]
        fix = tuple(
            Replacement(
                file_of(one), int(one["Offset"]), int(one["Length"]), one["ReplacementText"]
            )
            for one in said.get("Replacements", ())
        )
        notes = tuple(map(remark, entry.get("Notes", ())))
        return Diagnostic(entry["DiagnosticName"], remark(said), notes, fix)

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        exported = yaml.load(content.decode(errors="replace"), loader) or {}
    except yaml.YAMLError as error:
        raise Refusal(f"cannot read the messages of clang-tidy: {error}") from None
    return _sharing_includes(list(map(diagnostic, exported.get("Diagnostics", ()))))


def _sharing_includes(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Gives each fix-it the `#include` lines that its check adds to the files that it edits.

    clang-tidy adds such a line only with the first fix-it that needs it, which may be an old one.
    """
    includes: dict[tuple[str, str], set[Replacement]] = {}
    for one in diagnostics:
        if not all(part.adds_an_include for part in one.fix):
            for part in one.fix:
                if part.adds_an_include:
                    includes.setdefault((one.check, part.file), set()).add(part)

    def completed(one: Diagnostic) -> Diagnostic:
        needed = {line for part in one.fix for line in includes.get((one.check, part.file), ())}
        return replace(one, fix=(*one.fix, *sorted(needed.difference(one.fix))))

    return list(map(completed, diagnostics))
