"""Starts yapf before the run is planned: it takes as long to import as the rest of lintkit."""

from lintkit.config.settings import Config, ToolSettings
from lintkit.selection import Selection
from lintkit.tools.packages import find_package
from lintkit.tools.yapf_pool import pool_for


def head_start(selection: Selection, config: Config) -> None:
    """Starts one worker if a Python file has changed. A wrong guess costs only that worker."""
    own = config.tools.get("yapf", ToolSettings())
    if not own.enabled or not selection.bases:
        return
    before = selection.bases[0].files
    if any(
        before.get(path) != blob and path.endswith(".py")
        for path, blob in selection.snapshot.files.items()
    ) and (yapf := find_package("yapf", own.version)):
        pool_for(yapf.folder).grow_to(1)
