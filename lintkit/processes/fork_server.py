"""Keeps a Python warm, and starts programs as forks of it. It imports nothing of lintkit.

It runs on the tool's own Python, as `python -S fork_server.py`, with a socket for standard input.
A request is marshalled, and comes with four descriptors: the program's three standard streams,
and a pipe that gets a line with its process id and later one with its exit status.
"""

# Windows lacks these calls, and never starts this.
# mypy: disable-error-code="attr-defined"

import atexit
import gc
import marshal
import os
import select
import signal
import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_REQUEST = 2**17
# What nearly every tool imports. None of them remembers which environment it is in.
_COMMON = "argparse collections contextlib dataclasses pathlib re runpy subprocess tokenize typing"


def serve() -> "Any":
    """Returns only in a fork, with the request that it is to carry out."""
    gc.freeze()  # so that no fork copies pages just to look for garbage in them
    requests = socket.socket(fileno=os.dup(0))
    woken, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno(), warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    reports: "dict[int, int]" = {}  # noqa: UP037
    while True:
        if requests not in select.select([requests, woken], [], [])[0]:
            woken.recv(4096)
            _report_ends(reports)
            continue
        packed, descriptors, _, _ = socket.recv_fds(requests, LONGEST_REQUEST, 4)
        if not packed:
            os._exit(0)
        *streams, report = descriptors
        pid = os.fork()
        if not pid:
            break
        reports[pid] = report
        for stream in streams:
            os.close(stream)
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    os.write(report, b"%d\n" % os.getpid())
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for descriptor in (
        *descriptors,
        *reports.values(),
        *(one.detach() for one in (requests, woken, wake)),
    ):
        os.close(descriptor)
    return marshal.loads(packed)


def _report_ends(reports: "dict[int, int]") -> None:
    for pid in list(reports):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            report = reports.pop(pid)
            try:  # noqa: SIM105
                os.write(report, b"%d\n" % os.waitstatus_to_exitcode(status))
            except OSError:
                pass  # nobody waits for it
            os.close(report)


def _enter_environment(python: str, variables: "dict[str, str]") -> None:
    """Acts as if it had been started as `python`, which is a link in a virtual environment."""
    import site

    os.environ.clear()
    os.environ.update(variables)
    sys.executable = python
    sys.prefix = sys.exec_prefix = os.path.dirname(os.path.dirname(python))
    if sys.version_info >= (3, 14):  # its `site` leaves finding the environment to start-up
        site.PREFIXES[:] = [sys.prefix]
    site.main()


def _run(argv: "list[str]") -> None:
    import runpy

    own = {__file__}
    try:
        if argv[0] == "-m":
            sys.argv = ["-m", *argv[2:]]
            sys.path.insert(0, os.getcwd())
            sys.modules["__main__"] = type(sys)("__main__")
            runpy._run_module_as_main(argv[1])  # what Python itself calls
        else:
            own.add(runpy.run_path.__code__.co_filename)
            sys.argv = argv
            sys.path.insert(0, os.path.dirname(os.path.realpath(argv[0])))
            runpy.run_path(argv[0], run_name="__main__")
    except Exception as error:
        # The traceback must be that of a fresh start, as a report shows it.
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename in own:
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def _main() -> None:
    del sys.path[0]
    gc.set_threshold(50_000)  # a tool's run is short, and most of what it makes it keeps
    for name in _COMMON.split():
        __import__(name)
    request = serve()
    _enter_environment(request["python"], request["variables"])
    os.chdir(request["cwd"])
    if "imports" in request:
        # A known tool closes its files, so nothing is lost if its garbage outlives it. Collecting
        # that is nearly half of pylint's time.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        try:  # noqa: SIM105
            __import__(request["imports"])
        except Exception:
            pass  # the program will try again, and say why
        request = serve()
        os.chdir(request["cwd"])
    _run(request["argv"])


if __name__ == "__main__":
    _main()
