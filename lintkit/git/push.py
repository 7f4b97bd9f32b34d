"""Finds what a push would send, and which commits the other side has already."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.git.base import branch_name, default_branch, look_up
from lintkit.git.repository import Repository, branch_of
from lintkit.model.errors import LintkitError


class Update(NamedTuple):
    """Describes one ref of a push."""

    commit: str
    remote_ref: str
    #: What the remote's ref points to now, if it exists and this clone has that commit.
    remote_commit: str | None
    local_ref: str = ""

    @property
    def branch(self) -> str | None:
        return branch_of(self.remote_ref)


def updates(repo: Repository, listing: str) -> list[Update]:
    """Reads what git gives a pre-push hook. A deletion, or a tag of a blob, sends no commit."""
    found = []
    for line in filter(None, listing.split("\n")):
        fields = line.rsplit(" ", 3)  # the first is as typed, such as `HEAD@{1 day ago}`
        if len(fields) != 4:
            raise LintkitError(f"this is not a line that git gives a pre-push hook: {line!r}")
        local_ref, local, remote_ref, remote = fields
        if commit := repo.commit(local):
            found.append(Update(commit, remote_ref, repo.commit(remote), local_ref))
        elif local.strip("0") and repo.objects.read(local) is None:
            raise LintkitError(f"{local} is to be pushed, but is not in this clone")
    return found


def starting_points(repo: Repository, update: Update, base: str | None) -> list[str]:
    """Gives the latest published commits that `update` builds on. `base` is the config's."""
    base = branch_name(base) if base else default_branch(repo)
    tip = [update.remote_commit] if update.remote_commit else []
    # Work that was only ever on a topic branch is still new to the base branch.
    on_base = [*tip, f"--glob=refs/remotes/*/{base}"]
    if base and update.branch == base and (found := _boundary(repo, update.commit, on_base)):
        return found
    if found := _boundary(repo, update.commit, [*tip, "--remotes"]):
        # `lintkit fix` gets the first. After a merge, the old tip lacks what others wrote.
        return sorted(found, key=lambda commit: commit in tip)
    # This clone has never heard from a remote, so a local branch is all there is to go by.
    local = look_up(repo, base) if base and base != update.branch else None
    return _boundary(repo, update.commit, [local.commit]) if local and local.commit else []


def _boundary(repo: Repository, commit: str, known: Sequence[str]) -> list[str]:
    listed = repo.git("rev-list", "--boundary", commit, "--not", *known, "--").split()
    if not listed:
        return [commit]
    edge = [name[1:] for name in listed if name.startswith("-")]
    return repo.git("merge-base", "--independent", *edge).split() if len(edge) > 1 else edge
