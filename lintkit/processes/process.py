"""Runs tools: without secrets, within limits of time and output, and with none left behind."""

import contextlib
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import IO, NamedTuple, Protocol

from lintkit import system
from lintkit.model.errors import SetupError, Unfinished
lazy from lintkit.processes.fork import Fork

#: Twice the largest file that a formatter is given.
OUTPUT_LIMIT = 32 * 2**20
#: With these, any bytes pass through a tool written in Python, whatever the locale.
IN_UTF8 = {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8:surrogateescape"}
# Config chooses what runs, and in a pull request anyone can write the config. Git's variables
# would lead a tool to this repository, and the runner's to files that steer later steps.
_WITHHELD = re.compile(
    r"TOKEN|SECRET|PASSW|CREDENTIAL|_KEY$|_KEY_|_PAT$|_JWT|^(ACTIONS|GIT|GITHUB|INPUT)_"
    r"|^CI_REPOSITORY_URL$|^SSH_AUTH_SOCK$",
    re.IGNORECASE,
)


class Process(Protocol):
    """Declares what `subprocess.Popen` and a fork have in common."""

    pid: int
    returncode: int | None
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def wait(self) -> int:
        """Gives its exit status, once it has ended."""


class Finished(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    def complaint(self) -> str:
        """Gives the end of what a failed tool printed."""
        lines = (self.stderr.strip() or self.stdout.strip()).decode(errors="replace").split("\n")
        return "\n".join(lines[-6:])[-1000:] or f"exit status {self.status}, and no message"


class Processes:
    def __init__(self, environ: Mapping[str, str]) -> None:
        #: The variables that a tool may see.
        self.environ = {name: environ[name] for name in environ if not _WITHHELD.search(name)}
        # uv leaves compiling to a module's first import. Many images set this variable, under
        # which a tool would compile itself on every run.
        self.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        self._lock = threading.Lock()
        self._running: set[Process] = set()
        self._ending = False

    def start(
        self,
        command: Sequence[str],
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        stdin: int = subprocess.PIPE,
        stderr: int = subprocess.PIPE,
    ) -> Process:
        """Starts a process. `env` is its whole environment, and by default `environ`."""
        try:
            process = system.start_group(
                command,
                cwd=cwd,
                env=self.environ if env is None else env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except OSError as error:
            raise SetupError(f"cannot run {command[0]}: {error.strerror}") from None
        except UnicodeEncodeError as error:
            raise SetupError(
                f"its command has text that the locale ({error.encoding}) lacks. Use a UTF-8 one."
            ) from None
        return self.adopt(process)

    def fork(self, work: Callable[[], None], stdin: int) -> Process:
        """Runs `work` in a copy of this process, which need not start Python."""
        return self.adopt(Fork(work, stdin, self.environ))

    def adopt(self, process: Process) -> Process:
        """Makes sure that `process` ends when the others do."""
        with self._lock:
            if not self._ending:
                self._running.add(process)
                return process
        self.stop(process)
        raise SetupError("lintkit is stopping")

    def run(
        self,
        command: Sequence[str],
        stdin: bytes,
        timeout: float,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Finished:
        return self.finish(self.start(command, cwd, env), command[0], stdin, timeout)

    def finish(self, process: Process, program: str, stdin: bytes, timeout: float) -> Finished:
        """Feeds a process and waits for its end. Raises `Unfinished` unless it exits by itself."""
        printed = {}
        ended = threading.Event()
        faults: list[Unfinished] = []

        def abort(fault: Unfinished) -> None:
            faults.append(fault)
            system.kill_group(process)

        def read(name: str, pipe: IO[bytes] | None) -> None:
            printed[name] = pipe.read(OUTPUT_LIMIT + 1) if pipe else b""
            if len(printed[name]) > OUTPUT_LIMIT:
                abort(Unfinished(f"it printed more than {OUTPUT_LIMIT // 2**20} MiB."))

        def feed() -> None:
            if process.stdin:
                with contextlib.suppress(OSError), process.stdin:  # it need not read its input
                    process.stdin.write(stdin)

        def watch() -> None:
            if not ended.wait(timeout):
                abort(timed_out(timeout))

        try:
            helpers = [_in_thread(lambda: read("stderr", process.stderr))]
            _in_thread(watch)
            if stdin:
                helpers.append(_in_thread(feed))
            else:
                feed()
            read("stdout", process.stdout)
            for helper in helpers:
                helper.join()
            status = process.wait()
        finally:
            ended.set()
            self.stop(process)
        if faults:
            raise faults[0]
        if crash := system.crash_of(status):
            raise Unfinished(
                f"{os.path.basename(program)} crashed or was killed ({crash}). Run "
                "lintkit again; if that repeats, choose another version or exclude the file."
            )
        return Finished(status, printed["stdout"], printed["stderr"])

    def stop(self, process: Process) -> None:
        # Also after its end: what it left running could write to the checkout later.
        system.kill_group(process)
        process.wait()
        for pipe in (process.stdin, process.stdout, process.stderr):
            if pipe:
                with contextlib.suppress(OSError):
                    pipe.close()
        with self._lock:
            self._running.discard(process)

    def stop_all(self) -> None:
        with self._lock:
            self._ending = True
            for process in self._running:
                system.kill_group(process)


def announce(progress: str) -> None:
    """Tells the user why the run is slow, in one write, so that threads do not mix their lines."""
    # Names come from the config, and must not act on a terminal or a log.
    shown = re.sub(r"[^\w .=<>~!*,+-]", "?", progress)
    sys.stderr.write(f"lintkit: {shown}\n")
    sys.stderr.flush()


def timed_out(timeout: float) -> Unfinished:
    return Unfinished(
        f"no result in {timeout:g} s. Simplify the code, raise `timeout`, or exclude the file."
    )


def _in_thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
