"""What the steps of one run share."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.config.settings import Config
from lintkit.engine.base import Base
from lintkit.engine.scheduler import Scheduler
from lintkit.processes.context import Context
from lintkit.selection.selection import Selection


class Run(NamedTuple):
    context: Context
    selection: Selection
    config: Config
    bases: Sequence[Base]
    scheduler: Scheduler
    #: None if results are neither taken from the cache nor put there.
    cache_folder: str | None

    @property
    def excuses(self) -> Sequence[Base]:
        """The bases whose problems are old."""
        return () if self.selection.whole_files else self.bases
