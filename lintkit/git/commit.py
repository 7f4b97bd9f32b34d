"""Makes a commit without touching the work tree, the index or any branch."""

import os
from collections.abc import Mapping

from lintkit.folders import scratch_folder
from lintkit.git.snapshot import Commit


def commit_on(
    parent: Commit, texts: Mapping[str, bytes], message: str, name: str, email: str
) -> str:
    """A child of `parent` in which files that it has hold `texts`, and keep their modes."""
    repo = parent.repo
    env = {"GIT_INDEX_FILE": os.path.join(scratch_folder(), "index")}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": email}
    records = []
    for record in repo.git("ls-tree", "-r", "-z", "--full-tree", parent.id).split("\0")[:-1]:
        path = record.partition("\t")[2]
        if path in texts:
            blob = repo.git("hash-object", "-w", "--no-filters", "--stdin", stdin=texts[path])
            record = f"{record[:6]} {blob}\t{path}"
        records.append(f"{record}\0")
    repo.git("update-index", "-z", "--index-info", stdin=os.fsencode("".join(records)), env=env)
    tree = repo.git("write-tree", env=env)
    return repo.git("commit-tree", "-p", parent.id, tree, stdin=message.encode(), env=env)


def committer_and_subject(commit: Commit) -> tuple[str, str]:
    shown = commit.repo.git("rev-list", "-1", "--format=%ce%n%s", commit.id).split("\n")
    return shown[1], "".join(shown[2:])
