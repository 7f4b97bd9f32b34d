"""Writes reports and errors to the standard streams."""

import argparse
import contextlib
import importlib
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from lintkit import system
from lintkit.cli.options import in_actions
from lintkit.report.escape import visible, visible_lines
lazy from lintkit.engine.result import Result
lazy from lintkit.github.actions import annotations
lazy from lintkit.github.actions.annotations import annotation
lazy from lintkit.github.actions.publish import publish, publish_error
lazy from lintkit.github.actions.runner import defused, pause
lazy from lintkit.report import json, text
lazy from lintkit.report.commands import Audience
lazy from lintkit.report.text import diff_rows


def show(result: Result, args: argparse.Namespace, audience: Audience) -> None:
    if _is_github(args.format):
        _show_on_github(result, args, audience._replace(program=("lintkit",), in_other_clone=True))
        return
    if args.format in (None, "text"):
        with commands_paused(in_actions()):
            write(text.render(result, audience, wants_colour(args.color)))
        return
    render = importlib.import_module(f"lintkit.report.{args.format}").render
    report: bytes = render(result, audience) if args.format == "json" else render(result)
    if sys.stdout.isatty():
        write(visible_lines(report.decode(errors="surrogateescape")))
    elif args.format == "patch":
        # It may be on its way to the log. `git apply` passes over the lines around it.
        is_to_file = stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
        with commands_paused(in_actions() and bool(report) and not is_to_file):
            write(report)
    else:
        write_json(report)
    # Whoever reads the log must learn what could not be judged, wherever the report goes.
    if args.format != "json":
        for failure in result.failures:
            complain(text.describe_failure(failure))
    if args.format == "patch" and (rest := sum(f.replacement is None for f in result.findings)):
        complain(f"lintkit: the patch leaves out {text.plural(rest, 'finding')}")


def show_fixes(result: Result, paths: Iterable[str]) -> None:
    """Prints the diffs of the files that were fixed, from the result that had the fixes."""
    with commands_paused(in_actions()):
        for path in paths:
            findings = [one for one in result.findings if one.path == path]
            rows = "".join(f"{row}\n" for _, row in diff_rows(result.texts[path], findings))
            write(f"lintkit fixed {visible(path)}:\n{rows}")


def show_error(message: str, report_format: str | None) -> None:
    complain(f"lintkit: error: {visible_lines(message, '    ')}")
    if report_format == "json":
        write_json(json.render_error(message))
    elif _is_github(report_format):
        with contextlib.suppress(OSError):
            write(annotation("error", message))
            publish_error(message)


def _is_github(report_format: str | None) -> bool:
    return report_format == "github" or (report_format is None and in_actions())


def _show_on_github(result: Result, args: argparse.Namespace, audience: Audience) -> None:
    with commands_paused(True):
        write(text.render(result, audience, wants_colour(args.color)))
    write("".join(annotations.render(result, audience)).encode(errors="backslashreplace"))
    publish(result, audience)


@contextlib.contextmanager
def commands_paused(wanted: bool) -> Iterator[None]:
    """Keeps the Actions runner from taking the text of a file for a command."""
    if not wanted:
        yield
        return
    stop, resume = pause()
    write(stop)
    try:
        yield
    finally:
        write(resume)


def write_json(report: bytes) -> None:
    # The Actions runner takes ##[ for a command anywhere in a line.
    write(report.replace(b"##[", rb"#\u0023[") if in_actions() else report)


def complain(message: str) -> None:
    if in_actions():
        message = defused(message)
    with contextlib.suppress(OSError):
        sys.stderr.flush()
        sys.stderr.buffer.write(_encoded(f"{message}\n", sys.stderr))
        sys.stderr.buffer.flush()


def _encoded(text: str, stream: TextIO) -> bytes:
    return text.encode(system.encoding_for(stream), "backslashreplace")


def write(content: str | bytes) -> None:
    """Writes to stdout. A reader that has gone, such as `head`, does not change the verdict."""
    if isinstance(content, str):
        content = _encoded(content, sys.stdout)
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not system.is_broken_pipe(error):
            raise


def wants_colour(choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and system.terminal_has_colour() and not refused
