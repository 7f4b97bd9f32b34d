"""The developer's folder, as far as a private checkout takes it over."""

from collections.abc import Collection
from typing import Literal

from lintkit.git.private import GitState
from lintkit.git.snapshot import Snapshot

#: Each side keeps a checkout of its own, so that no tool's cache goes back and forth.
Side = Literal["change", "base"]


class Origin:
    """Finds, once in a run, what the developer has besides the files that are judged."""

    def __init__(self, snapshot: Snapshot, changed: Collection[str] = ()) -> None:
        """`snapshot` is what is judged, and `changed` are its paths that differ from the base."""
        self.snapshot = snapshot
        self.repo = snapshot.repo
        self.changed = changed
        self.git = GitState(self.repo)

    @property
    def state(self) -> str:
        """Gives what a tool can learn from git here that no tree tells."""
        return self.git.state
