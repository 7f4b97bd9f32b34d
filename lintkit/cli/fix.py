"""Apply what `check` with the same options would show, then report what is left."""

import argparse

from lintkit.cli import check, judging, output, selecting
from lintkit.processes.context import Context
lazy from lintkit.cli import fix_stdin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    check.add_arguments(parser)
    parser.add_argument(
        "--stdin-filename",
        metavar="PATH",
        help="with - as the path: read this file's text from standard input, and print it fixed",
    )


def run(context: Context, args: argparse.Namespace) -> int:
    if "-" in args.paths or args.stdin_filename is not None:
        return fix_stdin.run(context, args)
    result = judging.fix(context, *selecting.select(args), args)
    output.show(result, args, judging.audience(args))
    return result.exit_status
