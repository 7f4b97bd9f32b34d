"""Apply what `check` with the same options would show, then report what is left."""

import argparse

from lintkit.cli import judging, output, selecting
from lintkit.cli.check import add_arguments
from lintkit.execution.context import Context

__all__ = ["add_arguments", "run"]


def run(context: Context, args: argparse.Namespace) -> int:
    result = judging.fix(context, *selecting.select(args), args)
    output.show(result, args, judging.audience(args))
    return result.exit_status
