"""Starts the tools' interpreters before the run is planned, while the rest of lintkit is imported.

A wrong guess costs only one idle process, on a core that nothing else needs yet.
"""

from lintkit.config.settings import BUILT_IN_TOOLS, Config
from lintkit.processes.context import Context
from lintkit.selection.selection import Selection
lazy from lintkit.processes import warm
lazy from lintkit.processes.packages import find_package
lazy from lintkit.tools.yapf.pool import pool_for


def head_start(context: Context, selection: Selection, config: Config, with_yapf: bool) -> None:
    """Starts yapf if a Python file has changed, and a plain Python if hooks or presets may run."""
    if not context.takes_shortcuts:
        return
    tables = config.tables()
    if with_yapf and "yapf" in tables and _changes_python(selection):
        _start_yapf(context, tables["yapf"].version)
    has_presets = any(
        name not in BUILT_IN_TOOLS and not (own.lint or own.format) for name, own in tables.items()
    )
    if context.cores > 1 and (has_presets or (config.pre_commit and selection.stages)):
        warm.prepare(context, selection.snapshot.repo.root)


def _changes_python(selection: Selection) -> bool:
    if not selection.bases:
        return False
    before, after = selection.bases[0].files, selection.snapshot.files
    return any(path.endswith(".py") and before.get(path) != blob for path, blob in after.items())


def _start_yapf(context: Context, version: str | None) -> None:
    if yapf := find_package(context, "yapf", version):
        pool_for(context, yapf.folder)
