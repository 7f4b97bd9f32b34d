"""Checks out the developer's submodules inside a private checkout, and keeps them there."""

import contextlib
import os
from collections.abc import Iterable

from msgspec import Struct

from lintkit import system
from lintkit.checkout.ignored import stamp
from lintkit.git.private import GitState, PrivateGit
from lintkit.git.repository import GitError, Repository
from lintkit.git.submodule import open_submodule


class Submodule(Struct):
    """Says what the checkout holds of one submodule."""

    #: The commits that were asked for, of which it has the first that the developer has.
    commits: list[str]
    #: A stamp of git's own files in it and in each submodule inside it, by their paths.
    stamps: dict[str, str]


def check_out(repo: Repository, root: str, path: str, commits: list[str]) -> Submodule:
    """Fills the submodule `path` in the checkout at `root`. It stays empty without any commit."""
    inner = open_submodule(repo, path)
    name = os.path.join(root, path)
    try:
        for commit in filter(inner.commit, commits):
            system.remove(name)
            os.makedirs(name)
            with contextlib.suppress(GitError):  # a partial clone may lack its files
                nested = _git_of(name).check_out(GitState(inner), commit)
                stamps = {path: _stamp(name)}
                for below, recorded in nested.items():
                    if os.path.exists(inner.on_disk(f"{below}/.git")):
                        found = check_out(inner, name, below, [recorded]).stamps
                        stamps |= {f"{path}/{one}": found[one] for one in found}
                return Submodule(commits, stamps)
    finally:
        inner.objects.close()
    system.remove(name)
    os.makedirs(name)
    return Submodule(commits, {})


def is_there(root: str, submodule: Submodule) -> bool:
    """Tells whether git's own files in it are as they were left."""
    return all(_stamp(os.path.join(root, path)) == one for path, one in submodule.stamps.items())


def written_to(root: str, submodules: Iterable[tuple[str, Submodule]]) -> set[str]:
    """Picks the submodules in which a tool has changed or added a file."""
    calls = [
        (top, _git_of(os.path.join(root, path)).start_status())
        for top, submodule in submodules
        for path in submodule.stamps
        if os.path.isdir(os.path.join(root, path))
    ]
    written = set()
    for top, call in calls:
        try:
            if call.output():
                written.add(top)
        except GitError:
            written.add(top)
    return written


def _git_of(name: str) -> PrivateGit:
    return PrivateGit(os.path.join(name, ".git"), name)


def _stamp(name: str) -> str:
    return stamp(os.path.join(name, ".git", "index"), os.path.join(name, ".git", "HEAD"))
