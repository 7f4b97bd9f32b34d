"""The entry point, and the one place where an error becomes a message and an exit status."""

import argparse
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn
lazy import tempfile
lazy import traceback

from lintkit import __version__
from lintkit.model.errors import LintkitError, SetupError
from lintkit.processes.context import Context
lazy from lintkit.cli.output import show_error

#: Each has a module in this package with `add_arguments(parser)` and `run(context, args)`.
COMMANDS = {
    "check": "run every tool and rule; print diffs, and the command that fixes them",
    "fix": "apply what check would show",
    "run": "do what `pre-commit run` does, with its arguments",
    "update": "move hooks and tools to newer releases, and show what each one brings",
    "debt": "show the old problems by tool, code, folder and file, and their trend",
    "init": "write lintkit.toml from what the repository already runs",
    "install": "guard commits and pushes with git hooks",
    "uninstall": "remove those hooks",
    "doctor": "show the config, the base and the tools; for a path, what applies and why",
    "lsp": "serve an editor: diagnostics, quick-fixes and formatting for your change",
    "completion": "print a completion script for bash, zsh or fish",
    "hook": "what git hooks and pre-commit call",
    "github": "what workflows call: review, autofix, expire",
}
_EPILOG = """\
exit status: 0 clean (warnings allowed), 1 findings, 2 something could not be judged,
130 interrupted. `lintkit COMMAND --help` lists a command's options."""


def main() -> NoReturn:
    # A run is short and makes little cyclic garbage; collecting it costs a tenth of start-up.
    gc.disable()
    # A thread that starts a tool makes many system calls, and after each one it would wait 5 ms
    # for a thread that computes.
    sys.setswitchinterval(0.0002)
    sys.dont_write_bytecode = False  # compiling lintkit takes longer than checking a commit
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed, as by `>&-`
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: SIM115
    for name in ("SIGTERM", "SIGHUP"):
        # Unless it is ignored, as under nohup.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    context = Context()
    try:
        status = _guarded(context, sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 2
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        context.close()
    os._exit(status)  # tearing the interpreter down takes as long as a small check


def _guarded(context: Context, argv: Sequence[str]) -> int:
    args = None
    try:
        args = _parse(argv)
        return int(args.run(context, args))
    except BrokenPipeError:
        raise
    except SetupError as error:
        message = f"{error.path}: {error}" if error.path else str(error)
    except (LintkitError, OSError) as error:
        message = str(error)
    except Exception as error:
        message = f"a bug in lintkit {__version__}: {error!r}. {_save_traceback()}"
    show_error(message, getattr(args, "format", None))
    return 2


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    """Imports only the command that runs."""
    if argv and argv[0] in COMMANDS:
        command = importlib.import_module(f"lintkit.cli.{argv[0]}")
        parser = argparse.ArgumentParser(
            f"lintkit {argv[0]}", description=command.__doc__, allow_abbrev=False
        )
        parser.set_defaults(run=command.run)
        command.add_arguments(parser)
        args, rest = parser.parse_known_args(argv[1:])
        if not rest:
            return args
        # Paths may stand on both sides of an option, which argparse allows only without `--`.
        mixed = argv[0] in ("check", "fix", "run") and "--" not in argv
        return (parser.parse_intermixed_args if mixed else parser.parse_args)(argv[1:])
    parser, _ = main_parser()
    parser.parse_args(argv or ["--help"])
    return parser.error("the command comes first")


def main_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """Makes the parser of `lintkit` itself, and that of each command, still without arguments."""
    parser = argparse.ArgumentParser(
        "lintkit",
        description="A lint and format gate that judges only your change.",
        epilog=_EPILOG,
    )
    parser.add_argument("--version", action="version", version=f"lintkit {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    return parser, {name: commands.add_parser(name, help=text) for name, text in COMMANDS.items()}


def _save_traceback() -> str:
    try:
        with tempfile.NamedTemporaryFile(
            "w", prefix="lintkit-", suffix=".log", delete=False
        ) as log:
            print(sys.argv, sys.version, traceback.format_exc(), sep="\n", file=log)
    except OSError:
        return "Please report it."
    return f"Please report it, with {log.name}"
