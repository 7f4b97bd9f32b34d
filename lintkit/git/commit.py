"""Makes a commit without touching the work tree, the index or any branch."""

import os
import tempfile
from collections.abc import Mapping, Set

from lintkit.git.index import put
from lintkit.git.snapshot import Commit


def commit_on(
    parent: Commit,
    texts: Mapping[str, bytes],
    executables: Set[str],
    message: str,
    name: str,
    email: str,
) -> str:
    """Makes a child of `parent` with `texts` in it. Files that it has keep their modes."""
    repo = parent.repo
    env: dict[str, str] = {}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": email}
    with tempfile.TemporaryDirectory(prefix="lintkit-") as folder:
        index = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        repo.git("read-tree", "--no-sparse-checkout", parent.id, env=index)
        put(repo, parent.listing, texts, executables, index)
        tree = repo.git("write-tree", env=index)
    return repo.git("commit-tree", "-p", parent.id, tree, stdin=message.encode(), env=env)


def committer_and_subject(commit: Commit) -> tuple[str, str]:
    shown = commit.repo.git("rev-list", "-1", "--format=%ce%n%s", commit.id).split("\n")
    return shown[1], "".join(shown[2:])
