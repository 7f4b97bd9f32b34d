"""Writes a result's fixes to the work tree and, for staged files, to the index."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lintkit.attribution.carry import carried, shared
from lintkit.engine.result import Result
from lintkit.git.index import Index
from lintkit.git.objects import blob_id
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.git.working_file import CHANGED, checked_out_like, read_file, replace_file
from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Failure
from lintkit.selection.selection import Selection

#: Runs the checks that gave the result, on another selection.
Recheck = Callable[[Selection], Result]


class Written(NamedTuple):
    paths: list[str]
    failures: list[Failure]
    notes: list[str]


class _WorkingFix(NamedTuple):
    text: bytes  # the working file, as git would store it
    edits: list[Edit]


def write_fixes(result: Result, check: Recheck, in_hook: bool = False) -> Written:
    """Fixes what was judged. Fixes to the index or to a commit are carried into the work tree.

    A hook never writes the index, nor a tool's whole output, which nobody there asked for.
    """
    snapshot = result.selection.snapshot
    repo = snapshot.repo
    written = Written([], [], [])
    paths = [path for path, fix in result.fixes.items() if not (in_hook and fix.whole)]
    working = _working_fixes(result, paths, check)
    if not in_hook and isinstance(snapshot, Index) and paths:
        texts = {path: result.fixes[path].after for path in paths}
        moved_on = snapshot.stage(texts)
        written.failures.extend(Failure("fix", path, CHANGED) for path in moved_on)
        written.paths.extend(sorted(set(paths) - set(moved_on)))
        paths = [path for path in written.paths if os.path.lexists(repo.on_disk(path))]
    for path in paths:
        fix = working.get(path, _WorkingFix(b"", []))
        try:
            if fix.edits:
                _write(repo, path, fix)
                written.paths.append(path)
        except (OSError, LintkitError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            written.failures.append(Failure("fix", path, f"cannot be fixed: {reason}"))
        if len(fix.edits) < len(result.fixes[path].edits):
            written.notes.append(
                f"{path}: some fixes meet your unstaged edits, so the working file keeps "
                "your version of those lines."
            )
    return written._replace(paths=sorted(set(written.paths)))


def _working_fixes(result: Result, paths: Sequence[str], check: Recheck) -> dict[str, _WorkingFix]:
    """A working file that is not what was judged gets the edits that the tools propose for both."""
    fixes = {path: _WorkingFix(result.texts[path], result.fixes[path].edits) for path in paths}
    snapshot = result.selection.snapshot
    if isinstance(snapshot, WorkTree):
        return fixes
    tree = WorkTree(snapshot.repo, paths)
    edited = {path: fixes.pop(path) for path in paths if not tree.holds(path, fixes[path].text)}
    if present := tuple(path for path in edited if path in tree.files):
        again = check(
            result.selection._replace(snapshot=tree, paths=present, all_if_unchanged=False)
        )
        for path in again.fixes.keys() & edited:
            text = again.texts[path]
            moved = list(carried(edited[path].edits, edited[path].text, text))
            fixes[path] = _WorkingFix(text, shared(moved, again.fixes[path].edits))
    return fixes


def _write(repo: Repository, path: str, fix: _WorkingFix) -> None:
    found = read_file(repo, path)
    text = _fixed(fix.text, fix.edits) if found == fix.text else _converted(repo, path, fix, found)
    if text != found:
        replace_file(repo.on_disk(path), text, found)


def _converted(repo: Repository, path: str, fix: _WorkingFix, found: bytes) -> bytes:
    """The fixed file, where line ends, an encoding or a filter stand between it and git."""

    def is_stored_as(content: bytes, text: bytes) -> bool:
        return repo.id_as_stored(path, content) == blob_id(text, repo.hash_name)

    fixed = _fixed(fix.text, fix.edits)
    if found.replace(b"\r\n", b"\n") == fix.text:
        return _fixed(found, list(carried(fix.edits, fix.text, found)))
    if not is_stored_as(found, fix.text):
        raise Refusal(CHANGED)
    by_line = _fixed(found, list(carried(fix.edits, fix.text, found)))
    if is_stored_as(by_line, fixed):
        return by_line
    by_git = checked_out_like(repo, path, fixed, fix.text, found)
    if by_git is not None and is_stored_as(by_git, fixed):
        return by_git
    raise Refusal("the lines to fix hold text that a git filter strips. Fix them by hand.")


def _fixed(text: bytes, edits: Sequence[Edit]) -> bytes:
    return apply(split_lines(text), edits)
