"""The selection for one ref of a push."""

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
