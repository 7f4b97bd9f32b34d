"""Writes a result's fixes to the work tree and, for staged files, to the index."""

import contextlib
import os
import shutil
import tempfile
from typing import NamedTuple

from lintkit.attribution.carry import carried
from lintkit.attribution.languages.detect import language_of
from lintkit.engine.result import Result
from lintkit.git.index import Index
from lintkit.git.work_tree import WorkTree
from lintkit.model.edits import apply, split_lines
from lintkit.model.errors import Refusal
from lintkit.model.findings import Failure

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
    if staging and isinstance(snapshot, Index) and paths:
        moved_on = snapshot.stage({path: fixed_text(result, path) for path in paths})
        written.failures.extend(Failure("fix", path, _CHANGED) for path in moved_on)
        written.paths.extend(sorted(set(paths) - set(moved_on)))
        paths = [path for path in written.paths if os.path.lexists(snapshot.repo.on_disk(path))]
    for path in paths:
        try:
            left = _write_file(result, path)
        except (OSError, Refusal) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            written.failures.append(Failure("fix", path, f"cannot be fixed: {reason}"))
            continue
        if left:
            written.notes.append(
                f"{path}: some fixes meet your unstaged edits, so the working file keeps "
                "your version of those lines."
            )
        if left < len(result.fixes[path].edits):
            written.paths.append(path)
    return written._replace(paths=sorted(set(written.paths)))


def _write_file(result: Result, path: str) -> int:
    """Returns how many edits found no place."""
    snapshot = result.selection.snapshot
    target = snapshot.repo.on_disk(path)
    if os.path.realpath(target) != os.path.normpath(target):
        raise Refusal("it is now behind a symbolic link.")
    with open(target, "rb") as file:
        found = file.read()
    judged, fix = result.texts[path], result.fixes[path]
    in_place = isinstance(snapshot, WorkTree)
    # Line ends and filters make a working file differ from what git stores, which was judged.
    if in_place and judged not in (found, found.replace(
        b"\r\n", b"\n"
    )) and (snapshot.repo.id_as_stored(path, found) != snapshot.blob_id(path)):
        raise Refusal(_CHANGED)
    edits = carried(fix.edits, judged, found, language_of(path), fix.keeps_meaning)
    if in_place and len(edits) < len(fix.edits):
        raise Refusal("git stores it in another form, by a filter or an attribute. Fix it by hand.")
    if (text := apply(split_lines(found), edits)) != found:
        replace_file(target, text, found)
    return len(fix.edits) - len(edits)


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
