"""Show the old problems on one screen: what `check --all` finds, counted.

It exits 0 unless something could not be judged.
"""

import argparse
import shutil
import sys

from lintkit.cli import judging, options, output, selecting
from lintkit.config.load import ConfigFile
from lintkit.debt import formats, screen
from lintkit.debt.counts import Debt, Point
from lintkit.git.history import spread
from lintkit.git.snapshot import Commit
from lintkit.processes.context import Context
from lintkit.report.commands import fix_command
from lintkit.report.text import describe_failure
from lintkit.selection.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="count only in these files and folders")
    add(
        "--history",
        type=options.positive,
        metavar="N",
        help="also count in N commits, spread along the history of the base",
    )
    add("--base", dest="branch", metavar="REF", help="the branch that --history follows")
    options.add_judging_arguments(parser)
    add("--format", choices=("text", "json", "markdown"), default="text", help="default: text")
    parser.set_defaults(
        staged=False, base=None, target=None, pr_body=None, whole_files=False, shard=None
    )


def run(context: Context, args: argparse.Namespace) -> int:
    args.all = not args.paths
    selection, config_file = selecting.select(args)
    history = _history(context, selection, config_file, args) if args.history else []
    result = judging.check(context, selection, config_file, args)
    debt = Debt.of(result, fix_command(result, judging.audience(args)), history)
    if args.format == "json":
        output.write_json(formats.as_json(debt))
    elif args.format == "markdown":
        output.write(formats.as_markdown(debt).encode())
    else:
        width, colour = shutil.get_terminal_size().columns, output.wants_colour(args.color)
        with output.commands_paused(options.in_actions()):
            output.write(screen.render(debt, width, colour, sys.stdout.encoding))
    for failure in debt.failures:
        output.complain(describe_failure(failure))
    return 2 if debt.failures else 0


def _history(
    context: Context, selection: Selection, config_file: ConfigFile, args: argparse.Namespace
) -> list[Point]:
    """Counts in earlier commits, each by today's config, so that the counts can be compared."""
    repo = selection.snapshot.repo
    points = []
    for commit, date in spread(repo, args.branch or config_file.config.base, args.history):
        then = selection._replace(snapshot=Commit(repo, commit), pull_request_body=None)
        points.append(Point.of(commit, date, judging.check(context, then, config_file, args)))
    return points
