"""Runs tools: without secrets, within a time limit, and with no process left behind."""

import atexit
import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Protocol

from lintkit.model.errors import SetupError, Unfinished

# Config chooses what runs, and in a pull request anyone can write the config. Git's variables
# would lead a tool to this repository, and the runner's to files that steer later steps.
_WITHHELD = re.compile(
    r"TOKEN|SECRET|PASSW|CREDENTIAL|_KEY$|_KEY_|_PAT$|_JWT|^(ACTIONS|GIT|GITHUB|INPUT)_"
    r"|^CI_REPOSITORY_URL$|^SSH_AUTH_SOCK$", re.IGNORECASE
)


class Process(Protocol):
    """What `subprocess.Popen` and `Fork` have in common."""

    pid: int
    returncode: int | None
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def wait(self) -> int:
        """Its exit status, once it has ended."""


_lock = threading.Lock()
_running: set[Process] = set()
_ending = threading.Event()


def start(
    command: Sequence[str],
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    stderr: int = subprocess.PIPE
) -> "subprocess.Popen[bytes]":
    inherited = {name: value for name, value in os.environ.items() if not _WITHHELD.search(name)}
    with _lock:
        if _ending.is_set():
            raise SetupError("lintkit is stopping")
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env={**inherited, **(env or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,  # so that `stop` reaches its children too
            )  # yapf: disable
        except OSError as error:
            raise SetupError(f"cannot run {command[0]}: {error.strerror}") from None
        _running.add(process)
    return process


def can_fork() -> bool:
    """Elsewhere, or beside other threads, a copy of a process may not be able to run."""
    return sys.platform == "linux" and threading.active_count() == 1


class Fork:
    """As `start`, but runs `work` in a copy of this process, which need not import Python again."""
    def __init__(self, work: Callable[[], None]) -> None:
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                _detach(their_input, their_output)
                work()
            finally:
                os._exit(1)
        os.close(their_input)
        os.close(their_output)
        self.stdin: IO[bytes] | None = os.fdopen(our_output, "wb")
        self.stdout: IO[bytes] | None = os.fdopen(our_input, "rb")
        self.stderr: IO[bytes] | None = None
        self.returncode: int | None = None
        _running.add(self)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def _detach(stdin: int, stdout: int) -> None:
    os.setsid()
    for number, source in enumerate((stdin, stdout, os.open(os.devnull, os.O_WRONLY))):
        os.dup2(source, number)
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for name in list(filter(_WITHHELD.search, os.environ)):
        del os.environ[name]


def run(
    command: Sequence[str],
    stdin: bytes,
    timeout: float,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None
) -> "subprocess.CompletedProcess[bytes]":
    process = start(command, cwd, env)
    try:
        out, err = process.communicate(stdin, timeout)
    except subprocess.TimeoutExpired:
        raise timed_out(timeout) from None
    finally:
        stop(process)
    if process.returncode < 0:
        raise Unfinished(
            f"{os.path.basename(command[0])} crashed or was killed (signal {-process.returncode}). "
            "Run lintkit again; if that repeats, pin another version or exclude the file."
        )
    return subprocess.CompletedProcess(command, process.returncode, out, err)


def timed_out(timeout: float) -> Unfinished:
    return Unfinished(
        f"no result in {timeout:g} s. Simplify the code, raise `timeout`, or exclude the file."
    )


def complaint(done: "subprocess.CompletedProcess[bytes]") -> str:
    """The end of what a failed tool printed."""
    lines = (done.stderr.strip() or done.stdout.strip()).decode(errors="replace").split("\n")
    return "\n".join(lines[-6:])[-1000:] or f"exit status {done.returncode}, and no message"


def stop(process: Process) -> None:
    _kill(process)
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            with contextlib.suppress(OSError):
                pipe.close()
    with _lock:
        _running.discard(process)


@atexit.register
def stop_all() -> None:
    with _lock:
        _ending.set()
        for process in _running:
            _kill(process)


def _kill(process: Process) -> None:
    if process.returncode is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                os.kill(process.pid, signal.SIGTERM)
            else:
                os.killpg(process.pid, signal.SIGKILL)
