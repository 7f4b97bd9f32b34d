"""Writes a result's fixes to the work tree and, for staged files, to the index."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.attribution.align import line_map
from lintkit.edits import Edit, apply, split_lines
from lintkit.errors import Refusal
from lintkit.findings import Failure
from lintkit.git.snapshot import Index
from lintkit.git.stage import stage
from lintkit.git.work_tree import WorkTree
from lintkit.languages.detect import language_of
from lintkit.run.result import Fix, Result

_CHANGED = "it changed while lintkit ran, so it was left alone. Run lintkit again."


class Written(NamedTuple):
    paths: list[str]
    failures: list[Failure]
    notes: list[str]


def fixed_text(result: Result, path: str) -> bytes:
    return apply(split_lines(result.texts[path]), result.fixes[path].edits)


def write_fixes(result: Result, staging: bool = True) -> Written:
    """Fixes what was judged. Fixes to the index or to a commit are carried into the work tree.

    With `staging` off, the index is never written.
    """
    snapshot = result.selection.snapshot
    written = Written([], [], [])
    paths = list(result.fixes)
    staged = staging and type(snapshot) is Index
    if staged and isinstance(snapshot, Index) and paths:
        moved_on = stage(snapshot, {path: fixed_text(result, path) for path in paths})
        written.failures.extend(Failure("fix", path, _CHANGED) for path in moved_on)
        paths = [path for path in paths if path not in moved_on]
    for path in paths:
        try:
            complete = _write_file(result, path)
        except (OSError, Refusal) as error:
            if not staged or not isinstance(error, FileNotFoundError):
                reason = error.strerror if isinstance(error, OSError) else error
                written.failures.append(Failure("fix", path, f"cannot be fixed: {reason}"))
                continue
        else:
            if not complete:
                written.notes.append(
                    f"{path}: some fixes meet your unstaged edits, so the working file keeps "
                    "your version of those lines."
                )
        written.paths.append(path)
    return written


def _write_file(result: Result, path: str) -> bool:
    """Returns whether every edit found its place."""
    snapshot = result.selection.snapshot
    target = snapshot.repo.on_disk(path)
    if os.path.islink(target):
        raise Refusal("it is now a symbolic link.")
    with open(target, "rb") as file:
        found = file.read()
    judged, fix = result.texts[path], result.fixes[path]
    same = judged in (found, found.replace(b"\r\n", b"\n"))
    if not same and isinstance(snapshot, WorkTree):
        raise Refusal(_CHANGED)
    lines = split_lines(found)
    edits = fix.edits if found == judged else _carried(fix.edits, split_lines(judged), lines)
    text = apply(lines, edits)
    if not same and _damages(path, found, text, fix):
        return False
    if text != found:
        replace_file(target, text, found)
    return len(edits) == len(fix.edits)


def _carried(edits: Sequence[Edit], judged: Sequence[bytes], lines: Sequence[bytes]) -> list[Edit]:
    """The edits whose lines `lines` still has, at their places there and with its line ends."""
    place = line_map(judged, lines)
    carried = []
    for edit in edits:
        places = [place.get(n) for n in range(edit.start, edit.end)]
        start = places[0]
        if start is not None and places == list(range(start, start + len(places))):
            text = edit.text
            # The last line may have no line end to go by.
            sample = lines[start] if lines[start].endswith(b"\n") else lines[0]
            if sample.endswith(b"\r\n") and not judged[edit.start].endswith(b"\r\n"):
                text = text.replace(b"\n", b"\r\n")
            if text and not text.endswith(b"\n") and start + len(places) < len(lines):
                text += b"\r\n" if sample.endswith(b"\r\n") else b"\n"
            carried.append(Edit(start, start + len(places), text))
    return carried


def _damages(path: str, before: bytes, after: bytes, fix: Fix) -> bool:
    """Unstaged work can give the same lines another meaning, as in a block that it made longer."""
    try:
        return bool(language_of(path).damage(before, after, fix.keeps_meaning))
    except Refusal:
        return True


def replace_file(target: str, text: bytes, expected: bytes) -> None:
    """Replaces a file in one step, with its mode and owner, unless it is no longer `expected`."""
    handle, draft = tempfile.mkstemp(prefix=".lintkit-", dir=os.path.dirname(target))
    try:
        with open(handle, "wb") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(draft, os.stat(target).st_uid, os.stat(target).st_gid)
        shutil.copymode(target, draft)
        with open(target, "rb") as current:
            if current.read() != expected:
                raise Refusal(_CHANGED)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
