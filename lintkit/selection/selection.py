"""Says what to judge, what to compare it with, and where it is going.

The command line, the hooks and CI differ only in the selection that they make.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.git.snapshot import Snapshot

#: The target when it is the default branch, whose name only a pin makes worth finding out.
DEFAULT_BRANCH = "the default branch"


class Selection(NamedTuple):
    snapshot: Snapshot
    #: A problem that any of these had is old. With none, every file is judged, and judged whole.
    bases: tuple[Snapshot, ...]
    #: What people call the snapshot, such as "the staged files".
    subject: str
    #: What people call the bases, such as "origin/master". Empty if the run never had any.
    base_name: str
    #: The branch that the snapshot is meant for; None for a tag or a detached HEAD.
    target: str | None
    #: What `lintkit fix` needs, besides `paths`, to make the same selection.
    fix_options: tuple[str, ...] = ()
    #: Files and folders to keep to, from the root. None means all.
    paths: tuple[str, ...] | None = None
    #: Judge the changed files whole, with their old problems.
    whole_files: bool = False
    #: Judge everything if nothing differs from the bases: in CI that means a wrong base.
    all_if_unchanged: bool = False
    #: The description of the pull request, if there is one.
    pull_request_body: str | None = None
    #: The stages of `.pre-commit-config.yaml` to run. None of them under pre-commit itself.
    stages: tuple[str, ...] = ("pre-commit",)
    #: Each hook is called as its runner would call it, as at a commit, and all that it does counts.
    calls_as_declared: bool = False

    @property
    def description(self) -> str:
        """Gives the report's first line."""
        if not self.base_name:
            return f"{self.subject}, with no base: files are judged whole"
        everything = "" if self.bases else "; nothing differs, so in CI everything is judged"
        return f"{self.subject} against {self.base_name}{everything}"


def is_chosen(check: str, only: Sequence[str], skip: Sequence[str]) -> bool:
    return check not in skip and (not only or check in only)
