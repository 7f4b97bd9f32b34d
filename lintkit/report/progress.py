"""Draws a progress bar on a terminal, for runs that last long enough to need one."""

import contextlib
import sys
import time
from collections.abc import Iterator

lazy import rich.console
lazy import rich.progress

from lintkit.engine.scheduler import Progress

_DELAY = 1.0


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    began = time.monotonic()
    shown: list[Progress] = []
    with contextlib.ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if not shown and time.monotonic() - began > _DELAY:
                shown.append(_show(stack))
            if shown:
                shown[0](done, total)

        yield update


def _show(stack: contextlib.ExitStack) -> Progress:
    bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
    task = stack.enter_context(bar).add_task("Judging")
    return lambda done, total: bar.update(task, completed=done, total=total)
