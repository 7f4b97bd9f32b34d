"""Starts yapf before the run is planned: it takes as long to import as the rest of lintkit."""

from lintkit.config.settings import Config
from lintkit.processes.context import Context
from lintkit.processes.packages import find_package
from lintkit.selection.selection import Selection


def head_start(context: Context, selection: Selection, config: Config) -> None:
    """Starts it if a Python file has changed. A wrong guess costs only one idle process."""
    own = config.tables().get("yapf")
    if own is None or not selection.bases or not context.takes_shortcuts:
        return
    before, after = selection.bases[0].files, selection.snapshot.files
    changed = (path for path, blob in after.items() if before.get(path) != blob)
    if any(path.endswith(".py") for path in changed) and (
        yapf := find_package(context, "yapf", own.version)
    ):
        from lintkit.tools.yapf.pool import pool_for

        pool_for(context, yapf.folder)
