"""Says what a formatter offers if it can be given only the changed parts of a Python file."""

import abc
from collections.abc import Sequence

from lintkit.checkout.workspace import Workspace
from lintkit.model.check import File
lazy from lintkit.tools.excerpts.excerpt import Excerpt, excerpt
lazy from lintkit.tools.excerpts.rules import Rules


class Excerpts(abc.ABC):
    """Cuts excerpts for one formatter, and asks it about them."""

    #: The files that may be cut.
    paths: Sequence[str]
    #: Its edits to an excerpt hold for the file. Otherwise an excerpt only tells if there are any.
    gives_edits = False

    @abc.abstractmethod
    def rules(self) -> Rules:
        """Says what makes the formatter lay out a line by something far from it."""

    @abc.abstractmethod
    def is_clean(self, workspace: Workspace, file: File, part: Excerpt | None) -> bool:
        """Tells whether the formatter leaves `part` as it is, or the whole file if that is None."""

    def cut(self, text: bytes, base: bytes) -> Excerpt | None:
        """Leaves out what the two texts share. Gives None where that is unsafe or saves little."""
        return excerpt(text, base, self.rules())
