"""Works out what pre-commit or prek was asked to judge. They pass a hook only file names."""

import os
import re
import subprocess
from collections.abc import Sequence

from lintkit.git.change import Change
from lintkit.git.index import Index
from lintkit.git.push import Update
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.git.work_tree import WorkTree
from lintkit.model.errors import LintkitError
from lintkit.selection import compare
from lintkit.selection.pushed import pushed
from lintkit.selection.selection import Selection

# --all-files, --files and prek's --directory and --glob, also abbreviated or as in `-av`.
_CHOOSES_FILES = re.compile(r"--(al|fi|dir|gl).*|-[vq]*[ad][vq]*")


def open_repository() -> Repository:
    repo = Repository()
    if os.path.samefile(repo.root, "."):
        return repo
    # prek runs a nested project's hooks in its folder, but GIT_INDEX_FILE starts from the root.
    return Repository(repo.root, started_in=repo.root)


def snapshot_for(repo: Repository, paths: Sequence[str]) -> Snapshot:
    # pre-commit names no range when it pushes a root commit.
    if ref := os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        if commit := repo.commit(ref):
            return Commit(repo, commit)
        raise LintkitError(f"{ref} is not a commit in this clone")
    if _runner_chose_files():
        return WorkTree(repo, paths)
    index = Index(repo)
    if "GIT_INDEX_FILE" in os.environ:  # git sets it for a commit hook
        return index
    staged = {path for base in compare.staged(index).bases for path in Change(base, index).touched}
    return index if staged.issuperset(paths) else WorkTree(repo, paths)


def selection_for(snapshot: Snapshot, paths: tuple[str, ...], base: str | None) -> Selection:
    """Selects everything that the run is about, whichever of those files `paths` holds."""
    repo = snapshot.repo
    if isinstance(snapshot, Commit):
        start = os.environ.get("PRE_COMMIT_FROM_REF")
        if remote_ref := os.environ.get("PRE_COMMIT_REMOTE_BRANCH"):
            before = repo.commit(start) if start else None
            return pushed(snapshot, Update(snapshot.id, remote_ref, before), base)
        return commit_range(snapshot, start or base)
    if isinstance(snapshot, Index):
        return compare.staged(snapshot)
    # As for a commit: `--all-files` is what a topic branch runs in review, pin and all.
    whole = compare.whole(snapshot, repo.current_branch(), "the named files")
    return whole._replace(fix_options=(), paths=paths)


def keep_to(selection: Selection, paths: tuple[str, ...]) -> Selection:
    """Leaves out the changed files that the runner withheld, by `exclude` or for a later batch.

    It also withholds those that are not on the disk, as when another branch is pushed. They stay.
    """
    if not selection.bases:
        return selection
    snapshot = selection.snapshot
    changed = set.intersection(*(Change(base, snapshot).touched for base in selection.bases))
    unnamed = changed.intersection(snapshot.files).difference(paths)
    withheld = {path for path in unnamed if os.path.isfile(snapshot.repo.on_disk(path))}
    return selection._replace(paths=tuple(sorted(changed - withheld))) if withheld else selection


def commit_range(snapshot: Commit, start: str | None) -> Selection:
    what = f"commit {snapshot.id[:10]}"
    selection = compare.since(snapshot, start, what)
    # To the runner, `master` is the local branch, where lintkit would look on a remote first.
    if start and (commit := snapshot.repo.commit(start)):
        exact = compare.since(snapshot, commit, what)
        base_name = compare.labelled(start, exact.bases[0])
        return exact._replace(target=selection.target, base_name=base_name)
    return selection


def _runner_chose_files() -> bool:
    """Reads the runner's command line, which alone tells `run --files a.py` from `run`."""
    try:
        with open(f"/proc/{os.getppid()}/cmdline", "rb") as file:
            words = file.read().split(b"\0")
    except OSError:
        try:
            ask = "ps", "-ww", "-o", "args=", "-p", str(os.getppid())
            words = subprocess.run(ask, capture_output=True, check=False).stdout.split()
        except OSError:
            return False
    return any(_CHOOSES_FILES.fullmatch(os.fsdecode(word)) for word in words)
