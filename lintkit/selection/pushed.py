"""Makes the selection for one ref of a push, and describes that push to hooks."""

from collections.abc import Sequence

from lintkit.git.private import without_credentials
from lintkit.git.push import Update, starting_points
from lintkit.git.snapshot import Commit
from lintkit.selection import compare
from lintkit.selection.selection import Selection


def pushed(snapshot: Commit, update: Update, base: str | None) -> Selection:
    """Selects the commit of `update` against what was published before. `base` is a branch."""
    commits = starting_points(snapshot.repo, update, base)
    what = f"the push of {snapshot.id[:10]} to {update.branch or update.remote_ref}"
    selection = compare.between(snapshot, commits, what, "what is published", update.branch)
    return selection._replace(stages=("pre-commit", "pre-push"))


def push_variables(selection: Selection, update: Update, remote: Sequence[str]) -> dict[str, str]:
    """Gives the variables that pre-commit sets at a push. `remote` is its name and its URL."""
    named = dict(zip(("REMOTE_NAME", "REMOTE_URL"), map(without_credentials, remote), strict=False))
    named |= {"LOCAL_BRANCH": update.local_ref, "REMOTE_BRANCH": update.remote_ref}
    variables = {f"PRE_COMMIT_{name}": text for name, text in named.items()}
    base = selection.bases[0] if selection.bases else None
    return variables | (range_variables(base.id, update.commit) if isinstance(base, Commit) else {})


def range_variables(start: str, end: str) -> dict[str, str]:
    """Gives the variables that name a range of commits to a hook, also by their older names."""
    named = {"FROM_REF": start, "ORIGIN": start, "TO_REF": end, "SOURCE": end}
    return {f"PRE_COMMIT_{name}": text for name, text in named.items()}
