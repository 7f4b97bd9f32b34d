"""Picks commits along the history of a branch."""

from lintkit.git import base
from lintkit.git.repository import Repository
from lintkit.model.errors import LintkitError


def spread(repo: Repository, ref: str | None, count: int) -> list[tuple[str, str]]:
    """Gives the id and date of `count` commits at even steps along the first parents."""
    if not (ref := ref or base.default_branch(repo)):
        raise LintkitError(
            "cannot tell the default branch. Pass --base, or set `base` in the config."
        )
    if repo.shallow:
        raise LintkitError("the clone is shallow, so it has no history. Run: git fetch --unshallow")
    if not (tip := base.find(repo, ref).commit):
        return []
    listed = repo.git("rev-list", "--first-parent", "--format=%cs", tip, "--").split()
    newest_first = list(zip(listed[1::3], listed[2::3], strict=True))  # "commit ID DATE"
    count = min(count, len(newest_first))
    step = (len(newest_first) - 1) / max(count - 1, 1)
    return [newest_first[round(n * step)] for n in reversed(range(count))]
