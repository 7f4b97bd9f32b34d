"""Makes a copy of this process into a `Process`, on systems with `system.HAS_FORK`."""

# Windows lacks these calls.
# mypy: disable-error-code="attr-defined"

import os
import signal
from collections.abc import Callable, Mapping
from typing import IO


class Fork:
    stdin: IO[bytes] | None = None
    stdout: IO[bytes] | None = None
    stderr: IO[bytes] | None = None

    def __init__(self, work: Callable[[], None], stdin: int, environ: Mapping[str, str]) -> None:
        self.returncode: int | None = None
        self.pid = os.fork()
        if not self.pid:
            try:
                _detach(stdin, environ)
                work()
            finally:
                os._exit(1)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def _detach(stdin: int, environ: Mapping[str, str]) -> None:
    os.setsid()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for number, source in enumerate((stdin, nowhere, nowhere)):
        os.dup2(source, number)
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for name in os.environ.keys() - environ.keys():
        del os.environ[name]
