"""Runs yapf in a worker. It imports little of lintkit, so that it starts quickly.

It runs in a fork, or as: python -I -S worker.py SCRATCH_FOLDER IMPORT_FOLDER...

It reads (source, style, timeout) and answers (outcome, bytes or message, line), each marshalled.
With a socket for standard input, it is a fork server, and each fork does that. The source goes
through a file, so that encodings and line ends are exactly those of `yapf -i`.
"""

import faulthandler
import gc
import marshal
import os
import stat
import sys

type Answer = tuple[str, bytes | str, int | None]
_RECURSION_LIMIT = 1000  # Python's own
_CALLS_IN_YAPF = 5  # on the stack when its command calls FormatFile


def import_yapf(scratch: str) -> None:
    before = set(sys.modules)
    try:
        _import_yapf()
    except Exception:
        # yapf keeps its grammar in the user's cache, and another run may be halfway through
        # writing it. With a cache of its own, it builds the grammar again.
        for name in set(sys.modules) - before:
            if name.startswith(("yapf", "fissix", "lib2to3")):
                del sys.modules[name]
        os.environ.update(HOME=scratch, XDG_CACHE_HOME=scratch)
        _import_yapf()


def _import_yapf() -> None:
    try:
        __import__("yapf")
    except ModuleNotFoundError as error:
        if error.name != "lib2to3":
            raise
        # Python no longer has lib2to3; fissix is the same code under another name.
        for part in (
            "",
            ".pytree",
            ".pygram",
            ".pgen2",
            ".pgen2.driver",
            ".pgen2.parse",
            ".pgen2.token",
            ".pgen2.tokenize",
        ):
            __import__(f"fissix{part}")
            sys.modules[f"lib2to3{part}"] = sys.modules[f"fissix{part}"]
        __import__("yapf")


def format_source(source: bytes, style: dict[str, str], path: str) -> Answer:
    try:
        with open(path, "wb") as file:
            file.write(source)
        sys.modules["yapf.yapflib.yapf_api"].FormatFile(path, style_config=style, in_place=True)
        with open(path, "rb") as file:
            return "ok", file.read(), None
    except Exception as error:
        return style_fault(style) or ("bad source", *describe(error, path))


def style_fault(style: dict[str, str]) -> Answer | None:
    try:
        sys.modules["yapf.yapflib.style"].CreateStyleFromConfig(style)
    except Exception as error:
        problem = f"unknown based_on_style {error}" if isinstance(error, KeyError) else str(error)
        return "bad style", problem, None
    return None


def describe(error: BaseException, path: str) -> tuple[str, int | None]:
    """Gives the message and line of the first error in the chain that has a line."""
    cause: BaseException | None = error
    while cause:
        context = getattr(cause, "context", None)  # lib2to3's ParseError: (prefix, (line, column))
        line = context[1][0] if context else getattr(cause, "lineno", None)
        if isinstance(cause, UnicodeDecodeError):
            return f"it is not {cause.encoding}, and declares no other encoding", None
        if line:
            return str(getattr(cause, "msg", cause)).replace(f"{path}: ", ""), line
        cause = cause.__context__
    return f"{type(error).__name__}: {error}".replace(f" for {path!r}", "").replace(path, ""), None


def _stack_depth() -> int:
    depth, frame = 1, sys._getframe()
    while frame.f_back:
        depth, frame = depth + 1, frame.f_back
    return depth


def main(scratch: str, folders: list[str]) -> None:
    # yapf's trees are full of cycles, which take long to collect. lintkit replaces this process
    # before it grows.
    gc.disable()
    if not sys.flags.isolated:  # a fork, whose path may lead into the checkout
        library = os.path.dirname(os.__file__)
        sys.path = [one for one in sys.path if one.startswith(library) and one not in folders]
    sys.path += folders
    # A fork starts with lintkit's calls on its stack, and must follow nesting as deep as yapf does.
    sys.setrecursionlimit(_RECURSION_LIMIT + _stack_depth() - _CALLS_IN_YAPF)
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    failure: Answer | None = None
    try:
        import_yapf(scratch)
    except Exception as error:
        failure = "bad install", f"{type(error).__name__}: {error}", None
    if stat.S_ISSOCK(os.fstat(0).st_mode):
        from lintkit.processes.fork_server import serve

        serve()
    requests, answers = os.fdopen(0, "rb"), os.fdopen(1, "wb")
    path = os.path.join(scratch, f"source-{os.getpid()}.py")
    while requests.peek(1):
        source, style, timeout = marshal.load(requests)
        # Ends this process at the timeout even if lintkit itself has been killed.
        faulthandler.dump_traceback_later(timeout, exit=True)
        answer = failure or format_source(source, style, path)
        faulthandler.cancel_dump_traceback_later()
        marshal.dump(answer, answers)
        answers.flush()
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], [*sys.argv[2:], os.path.join(os.path.dirname(__file__), "..", "..", "..")])
