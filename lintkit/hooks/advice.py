"""Makes a report's commands right for someone whose commit or push was just refused."""

import os
import posixpath

from lintkit.engine.result import Result
from lintkit.git.hooks import has_temporary_index
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit

_MOST_PATHS = 20


def adjust(result: Result) -> None:
    if not result.fixes:
        return
    selection = result.selection
    snapshot = selection.snapshot
    if isinstance(snapshot, Index) and has_temporary_index():
        # Nothing stays staged, so `fix --staged` would find nothing to do.
        selection = selection._replace(fix_options=("--base", "HEAD"), paths=tuple(result.fixes))
    elif isinstance(snapshot, Commit):
        # The work tree may hold work that is no part of the commit.
        selection = selection._replace(paths=tuple(result.fixes))
        if snapshot.id != snapshot.repo.commit("HEAD"):
            result.notes.append(
                f"{snapshot.id[:10]} is not checked out. Switch to its branch before you fix it."
            )
        result.notes.append("Commit the fixes: what is judged is the commit, not the work tree.")
    if selection.paths is not None and len(result.fixes) > _MOST_PATHS:
        folder = posixpath.commonpath(list(result.fixes))
        selection = selection._replace(paths=(folder,))
        result.notes.append(
            "To stay short, the fix command names a folder, which may hold more than was judged."
        )
    result.selection = selection


def folder_of_user(repo: Repository) -> str:
    """Gives the folder where the user typed the command, which printed paths must start from."""
    prefix = os.environ.get("GIT_PREFIX")
    folder = os.path.realpath(repo.on_disk(os.environ.get("PWD", "") if prefix is None else prefix))
    return folder if folder.startswith(repo.root + os.sep) and os.path.isdir(folder) else repo.root
