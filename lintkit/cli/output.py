"""Writes reports and errors to the standard streams."""

import argparse
import contextlib
import importlib
import os
import sys
from typing import TYPE_CHECKING

from lintkit.report.escape import visible_lines

if TYPE_CHECKING:
    from lintkit.report.commands import Audience
    from lintkit.run.result import Result


def show(result: "Result", args: argparse.Namespace, audience: "Audience") -> None:
    from lintkit.report import text

    if args.format in (None, "text"):
        write(text.render(result, audience, _wants_colour(args.color)))
        return
    report: bytes = importlib.import_module(f"lintkit.report.{args.format}").render(result)
    write(visible_lines(report.decode(errors="surrogateescape")) if sys.stdout.isatty() else report)
    # These formats have no place for what could not be judged, and it must not go unsaid.
    if args.format != "json":
        for failure in result.failures:
            print(text.describe_failure(failure), file=sys.stderr)
    if args.format == "patch" and (rest := sum(f.replacement is None for f in result.findings)):
        print(f"lintkit: the patch leaves out {text.plural(rest, 'finding')}", file=sys.stderr)


def show_error(message: str, report_format: str | None) -> None:
    with contextlib.suppress(OSError):
        print(f"lintkit: error: {visible_lines(message, '    ')}", file=sys.stderr, flush=True)
    if report_format == "json":
        from lintkit.report import json

        write(json.render_error(message))


def write(content: str | bytes) -> None:
    """Writes to stdout. A reader that has gone, such as `head`, does not change the verdict."""
    if isinstance(content, str):
        content = content.encode(sys.stdout.encoding, "backslashreplace")
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def _wants_colour(choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    return sys.stdout.isatty(
    ) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
