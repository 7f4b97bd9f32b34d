"""Finds the commits that a change is compared with."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lintkit.git.repository import Repository, branch_of
from lintkit.model.errors import LintkitError

REMOTES = ("upstream", "origin")
_PLACES = (*(f"refs/remotes/{remote}/" for remote in REMOTES), "refs/heads/")
_NOT_A_BRANCH = re.compile(r"[\^~:]|@\{|^(@|HEAD)$")
_FIRST_PARENT = re.compile(r"(.+)(?:\^1?|~1?)")
_DEPTHS = ("--deepen=50", "--deepen=500", "--deepen=5000", "--unshallow")


class Base(NamedTuple):
    name: str  # as a report shows it
    commit: str | None  # None for the empty tree
    branch: str | None  # the branch that it is the tip of, if any


def in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def branch_name(ref: str) -> str:
    """Gives `master` for `master`, `origin/master` and `refs/heads/master`."""
    return re.sub(rf"^(refs/heads/|(refs/)?remotes/[^/]+/|({'|'.join(REMOTES)})/)", "", ref)


def default_branch(repo: Repository) -> str | None:
    """Gives the default branch of a remote, else `main`, `master` or the only branch."""
    for remote in REMOTES:
        prefix = f"refs/remotes/{remote}/"
        if repo.commit(f"{prefix}HEAD") and (ref := repo.ask("symbolic-ref", f"{prefix}HEAD")):
            return ref.removeprefix(prefix)
    for place in _PLACES:
        for name in ("main", "master"):
            if repo.commit(place + name):
                return name
    branches = repo.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()
    # A clone of a single branch says nothing of which one is the default.
    return branches[0] if len(branches) == 1 and not repo.git("remote") else None


def look_up(repo: Repository, ref: str) -> Base | None:
    """Finds what `ref` names. A branch is looked for on `upstream`, then `origin`, then locally."""
    if _NOT_A_BRANCH.search(ref):
        commit = repo.commit(ref)
        child = _FIRST_PARENT.fullmatch(ref)
        if not commit and child and (found := repo.commit(child[1])) and not repo.parents(found):
            return Base("the empty tree", None, None)
        return Base(ref, commit, None) if commit else None
    for place in _PLACES:
        if commit := repo.commit(place + ref):
            return Base(place.split("/", 2)[2] + ref, commit, ref)
    if commit := repo.commit(ref):
        short = re.sub("^(refs/)?remotes/", "", ref)
        if repo.commit(f"refs/remotes/{short}"):
            return Base(ref, commit, short.partition("/")[2].removeprefix("HEAD") or None)
        return Base(ref, commit, branch_of(ref))
    return None


def find(repo: Repository, ref: str) -> Base:
    """Looks `ref` up. In CI it fetches what the clone lacks, and elsewhere it says how to."""
    if base := look_up(repo, ref):
        return base
    unknown = f"the base {ref!r} is not a branch or commit in this clone"
    remote = _remote(repo, ref)
    if remote and not _NOT_A_BRANCH.search(ref) and not ref.startswith("-"):
        name = ref.removeprefix(f"{remote}/")
        is_id = re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", ref)
        wanted = remote, ref if is_id else f"+refs/heads/{name}:refs/remotes/{remote}/{name}"
        if not in_ci():
            raise LintkitError(
                f"{unknown}. If {remote} has it, run: git fetch {shlex.join(wanted)}"
            )
        repo.fetch_tip(*wanted)
    elif remote and repo.shallow:
        _deepen(repo, remote, repo.heads(), lambda: look_up(repo, ref) is not None, unknown)
    if base := look_up(repo, ref):
        return base
    raise LintkitError(f"{unknown}. Name another with --base, or judge everything with --all.")


def merge_bases(repo: Repository, base: Base, heads: Sequence[str]) -> list[str]:
    """Finds where the merge of `heads` left `base`. There are several after a criss-cross merge."""
    if base.commit is None or not heads:
        return []
    tip = base.commit
    if len(heads) == 1 and tip in (heads[0], *repo.parents(heads[0])):
        return [tip]

    def ask() -> list[str]:
        return (repo.ask("merge-base", "--all", tip, *heads) or "").split()

    def settled() -> bool:
        """History that a shallow clone lacks can hide a later merge base than the one found."""
        found = ask()
        ends = found and repo.git("rev-list", "--max-parents=0", tip, *heads, "--not", *found)
        return bool(found) and not any(map(repo.parents, (ends or "").split()))

    unrelated = f"{base.name} has no commit in common with what is judged"
    if repo.shallow and (remote := _remote(repo, base.name)) and not settled():
        _deepen(repo, remote, [tip, *heads], settled, f"cannot tell where HEAD left {base.name}")
    if found := ask():
        return found
    raise LintkitError(f"{unrelated}. Name another base with --base, or use --all.")


def _remote(repo: Repository, ref: str) -> str | None:
    remotes = repo.git("remote").split()
    preferred = (ref.partition("/")[0], *REMOTES, *remotes)
    return next((name for name in preferred if name in remotes), None)


def _deepen(
    repo: Repository, remote: str, tips: Sequence[str], enough: Callable[[], bool], problem: str
) -> None:
    if not in_ci():
        raise LintkitError(
            f"{problem}: the clone is shallow. Run: git fetch --unshallow {shlex.quote(remote)}"
        )
    # A commit made in this clone is unknown to the remote, but its shallow ends are known.
    for depth in _DEPTHS:
        if not repo.shallow or enough():
            return
        repo.fetch(depth, remote, *repo.git("rev-list", "--max-parents=0", *tips).split())
