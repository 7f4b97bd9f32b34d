"""Deals with partial clones, where git fetches each blob that it lacks by a request of its own."""

import contextlib
import glob
import os
from collections.abc import Iterable

from lintkit.git.repository import GitError, Repository
from lintkit.git.snapshot import Commit


def is_partial(repo: Repository) -> bool:
    # A linked worktree's folder is two below the one that holds the objects.
    folders = repo.git_dir, os.path.join(repo.git_dir, "..", "..")
    packs = (os.path.join(glob.escape(one), "objects", "pack", "*.promisor") for one in folders)
    return any(map(glob.glob, packs))


def prefetch(commit: Commit, paths: Iterable[str]) -> None:
    """Fetches the blobs of `paths` in one request. If that fails, reading them will say why."""
    repo = commit.repo
    wanted = {commit.files[path] for path in paths if path in commit.files}
    with contextlib.suppress(GitError):
        listed = repo.git("rev-list", "--objects", "--missing=print", "--no-walk", commit.id)
        if missing := wanted & {line[1:] for line in listed.split("\n") if line[:1] == "?"}:
            setting = repo.git("config", "--get-regexp", r"^remote\..*\.promisor$", "true")
            remote = setting.partition(" ")[0].removeprefix("remote.").removesuffix(".promisor")
            repo.git(
                "-c",
                "fetch.negotiationAlgorithm=noop",
                "fetch",
                remote,
                "--quiet",
                "--no-tags",
                "--no-write-fetch-head",
                "--recurse-submodules=no",
                "--filter=blob:none",
                "--stdin",
                stdin="\n".join(missing).encode(),
                env={"GIT_TERMINAL_PROMPT": "0"},
            )
