"""Run every tool and rule on your change. Print diffs, then the command that fixes them."""

import argparse

from lintkit.cli import options, output, selecting
from lintkit.processes.context import Context
lazy from lintkit.cli import judging


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection_arguments(parser)
    options.add_run_arguments(parser)


def run(context: Context, args: argparse.Namespace) -> int:
    selection, loaded = selecting.select(args, proposed=True)
    result = judging.check(context, selection, loaded, args)
    output.show(result, args, judging.audience(args))
    return result.exit_status
