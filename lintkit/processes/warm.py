"""Starts Python programs as forks of one that is warm, which spares each its start and imports.

One server for each interpreter has the standard library imported. A tool that is known to be safe
to import ahead of its arguments gets a server of its own, forked from that one.
"""

# Windows lacks `send_fds`, and has no server.
# mypy: disable-error-code="attr-defined"

import contextlib
import functools
import hashlib
import marshal
import os
import re
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

from lintkit import system
from lintkit.processes import fork_server
from lintkit.processes.context import Context
from lintkit.processes.process import IN_UTF8, Process

_OLDEST_PYTHON = (3, 9)
_KILLED = -9
_LAST_PYTHON = "the link to the last Python"


class Server:
    def __init__(self, context: Context, launch: Callable[[int], object]) -> None:
        """`launch` starts `fork_server.serve` with a descriptor as its standard input."""
        self._context = context
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            launch(theirs.fileno())

    def fork(self, request: dict[str, Any] | None, stdin: int | None = None) -> Process:
        """Waits until the server is ready. Raises `OSError` if it is gone."""
        theirs, ours = [], []
        for writes in (False, True, True, True):
            reading, writing = os.pipe()
            theirs.append(writing if writes else reading)
            ours.append(os.fdopen(reading, "rb") if writes else os.fdopen(writing, "wb"))
        try:
            streams = theirs if stdin is None else [stdin, *theirs[1:]]
            socket.send_fds(self._socket, [marshal.dumps(request)], streams)
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        return self._context.processes.adopt(_Forked(*ours))


class _Forked:
    def __init__(
        self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes], report: IO[bytes]
    ) -> None:
        self.stdin: IO[bytes] | None = stdin
        self.stdout: IO[bytes] | None = stdout
        self.stderr: IO[bytes] | None = stderr
        self.returncode: int | None = None
        self._report = report
        if not (pid := report.readline()):
            raise ConnectionResetError("the warm Python is gone")
        self.pid = int(pid)

    def wait(self) -> int:
        if self.returncode is None:
            with self._report:
                self.returncode = int(self._report.readline() or _KILLED)
        return self.returncode


def start(
    context: Context,
    command: Sequence[str],
    cwd: str,
    variables: Mapping[str, str],
    import_ahead: bool,
    stdin: int = subprocess.PIPE,
) -> Process:
    """Forks a warm Python for a virtual environment's program, and starts any other afresh."""
    found = context.once(("python of", *command[:2]), lambda: _python_program(command))
    fits = (
        sum(map(len, (*command, *variables, *variables.values())))
        < fork_server.LONGEST_REQUEST // 8
    )
    if found and fits:
        python, module = found
        request = {"python": python, "variables": dict(variables), "cwd": cwd}
        with contextlib.suppress(OSError):
            server = _interpreter_server(context, python, variables)
            context.once("first Python", lambda: _remember(context, python))
            if import_ahead and module:
                launch = functools.partial(server.fork, {**request, "imports": module})
                key = "warm", module, repr(request)
                server = context.once(key, lambda: Server(context, launch))
            argv = command[1:] if command[0] == python else command
            with open(os.devnull, "rb") as null:
                given = null.fileno() if stdin == subprocess.DEVNULL else None
                return server.fork({**request, "argv": list(argv)}, given)
    return context.processes.start(command, cwd, variables, stdin)


def prepare(context: Context, root: str) -> None:
    """Starts the server for the Python that last ran a tool for this repository, or lintkit's."""
    if not system.HAS_FORK:
        return
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:12]
    link = context.once(_LAST_PYTHON, lambda: os.path.join(context.cache_folder, "pythons", name))
    python = os.readlink(link) if os.path.exists(link) else sys.executable
    _interpreter_server(context, python, context.processes.environ | IN_UTF8)


def _remember(context: Context, python: str) -> None:
    """Tells the next run's `prepare` of a Python that was used."""
    link = context.once(_LAST_PYTHON, str)
    if link and not (os.path.exists(link) and os.path.samefile(link, python)):
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(link), exist_ok=True)
            system.remove(link)
            os.symlink(_linked_to(python), link)


def _interpreter_server(context: Context, python: str, variables: Mapping[str, str]) -> Server:
    """Gives the server that would run a program as `python` would, if it had `variables`."""
    command = [_linked_to(python), "-S", fork_server.__file__]
    # These act while Python starts. The user's own packages are looked for only in a fork.
    own = {
        name: variables[name]
        for name in sorted(variables)
        if name.startswith(("PYTHON", "L")) and name != "PYTHONUSERBASE"
    }

    def launch(stdin: int) -> None:
        context.processes.start(command, "/", own, stdin=stdin)

    return context.once(("warm", command[0], *own.items()), lambda: Server(context, launch))


def _python_program(command: Sequence[str]) -> tuple[str, str] | None:
    """Gives the Python that runs `command`, and the module that its script starts, if it tells."""
    if not system.HAS_FORK:
        return None
    with contextlib.suppress(OSError):
        python, module = command[0], ""
        if not re.fullmatch(r"python[\d.]*", os.path.basename(python)):
            with open(command[0], "rb") as file:
                script = os.fsdecode(file.read(2000))
            if not (first := re.match(r"#!(/\S+/python[\d.]*)\n", script)):
                return None
            named = re.search(r"(?m)^from ([\w.]+) import \w+\n+if __name__ ==", script)
            python, module = first[1], named[1] if named else ""
        elif not re.fullmatch(r"-m|[^-].*\.py", "".join(command[1:2])):
            return None
        with open(os.path.join(os.path.dirname(python), "..", "pyvenv.cfg"), "rb") as file:
            version = re.search(rb"(?m)^version(?:_info)? = (\d+)\.(\d+)", file.read())
        if (
            version
            and (int(version[1]), int(version[2])) >= _OLDEST_PYTHON
            and os.path.islink(python)
        ):
            return python, module
    return None


def _linked_to(python: str) -> str:
    """Follows the program's links but not its folders', as Python does to find its library."""
    while os.path.islink(python):
        python = os.path.normpath(os.path.join(os.path.dirname(python), os.readlink(python)))
    return python
