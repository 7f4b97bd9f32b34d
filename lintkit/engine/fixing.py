"""Writes a result's fixes to the work tree and, for staged files, to the index."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from lintkit.attribution.carry import carried, shared
from lintkit.engine.result import Fix, Result
from lintkit.git.attributes import filtered
from lintkit.git.index import Index
from lintkit.git.objects import blob_id
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.git.working_file import CHANGED, checked_out_like, create_file, read_file, replace_file
from lintkit.model.edits import apply, split_lines
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Failure
from lintkit.selection.selection import Selection

#: Runs the checks that gave the result, on another selection.
type Recheck = Callable[[Selection], Result]


class Written(NamedTuple):
    """Says which files were fixed, and what went wrong with the others."""

    paths: list[str]
    failures: list[Failure]
    notes: list[str]


def write_fixes(result: Result, check: Recheck, in_hook: bool = False) -> Written:
    """Fixes what was judged. Fixes to the index or to a commit are carried into the work tree.

    With `in_hook`, the index is left alone, and so is a file whose fix takes in old problems.
    """
    snapshot = result.selection.snapshot
    repo = snapshot.repo
    written = Written([], [], [])
    fixes = {path: fix for path, fix in result.fixes.items() if not (in_hook and fix.takes_in_old)}
    working = _working_fixes(result.selection, fixes, check)
    if not in_hook and isinstance(snapshot, Index) and fixes:
        # A generator writes a new file in its working form.
        texts = {
            path: filtered(repo, path, fix.after) if fix.before is None else fix.after
            for path, fix in fixes.items()
        }
        moved_on = snapshot.stage(texts, {path for path in fixes if fixes[path].executable})
        written.failures.extend(Failure("fix", path, CHANGED) for path in moved_on)
        written.paths.extend(fixes.keys() - moved_on)
        # A file that was deleted after it was staged stays deleted.
        fixes = {
            path: fixes[path]
            for path in sorted(written.paths)
            if fixes[path].before is None or os.path.lexists(repo.on_disk(path))
        }
    for path, judged in fixes.items():
        fix = working.get(path)
        try:
            if fix and fix.edits:
                _write(repo, path, fix)
                written.paths.append(path)
        except (OSError, LintkitError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            written.failures.append(Failure("fix", path, f"cannot be fixed: {reason}"))
        if not fix or len(fix.edits) < len(judged.edits):
            written.notes.append(
                f"{path}: some fixes meet your unstaged edits, so the working file keeps "
                "your version of those lines."
            )
    return written._replace(paths=sorted(set(written.paths)))


def _working_fixes(
    selection: Selection, fixes: Mapping[str, Fix], check: Recheck
) -> Mapping[str, Fix]:
    """Gives a working file that is not what was judged the edits that tools propose for both."""
    if isinstance(selection.snapshot, WorkTree):
        return fixes
    tree = WorkTree(selection.snapshot.repo, list(fixes))

    def is_as_judged(path: str, fix: Fix) -> bool:
        if fix.before is None:
            return not os.path.lexists(tree.repo.on_disk(path)) or tree.holds(path, fix.after)
        return tree.holds(path, fix.before)

    working = {path: fix for path, fix in fixes.items() if is_as_judged(path, fix)}
    if edited := tuple(path for path in fixes if path not in working and path in tree.files):
        again = check(selection._replace(snapshot=tree, paths=edited, all_if_unchanged=False)).fixes
        for path in again.keys() & edited:
            judged, own = fixes[path], again[path]
            if judged.before is not None and own.before is not None:
                moved = list(carried(judged.edits, judged.before, own.before))
                working[path] = Fix(own.before, shared(moved, own.edits), [])
    return working


def _write(repo: Repository, path: str, fix: Fix) -> None:
    if fix.before is None:
        create_file(repo, path, fix.after, fix.executable)
        return
    found = read_file(repo, path)
    text = fix.after if found == fix.before else _converted(repo, path, fix, found)
    if text != found:
        replace_file(repo.on_disk(path), text, found)


def _converted(repo: Repository, path: str, fix: Fix, found: bytes) -> bytes:
    """Gives the fixed file where line ends, an encoding or a filter stand between it and git."""

    def is_stored_as(content: bytes, text: bytes) -> bool:
        return repo.id_as_stored(path, content) == blob_id(text, repo.hash_name)

    before = fix.before or b""
    is_only_crlf = found.replace(b"\r\n", b"\n") == before
    if not is_only_crlf and not is_stored_as(found, before):
        raise Refusal(CHANGED)
    by_line = apply(split_lines(found), carried(fix.edits, before, found))
    if is_only_crlf or is_stored_as(by_line, fix.after):
        return by_line
    by_git = checked_out_like(repo, path, fix.after, before, found)
    if by_git is not None and is_stored_as(by_git, fix.after):
        return by_git
    raise Refusal("the lines to fix hold text that a git filter strips. Fix them by hand.")
