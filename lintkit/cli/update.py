"""Move hooks and tools to their newest releases, and show the problems that each one brings.

It exits 0 whatever they bring, and 2 if it could not look for a newer release.
"""

import argparse

from lintkit.cli import options, output
from lintkit.config.load import load
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.github.actions.runner import defused
from lintkit.processes.context import Context
from lintkit.update import formats
from lintkit.update.outcomes import Update, find_pins
from lintkit.update.pin import COOLDOWN

_LONGEST_COOLDOWN = 255  # prek takes no more


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_names_argument(parser, "--only", "update only this tool, hook or repository")
    add = parser.add_argument
    add(
        "--cooldown",
        type=_days,
        metavar="DAYS",
        help=f"pass over releases that are younger than this (default: {COOLDOWN})",
    )
    add("--dry-run", action="store_true", help="show what would change; write no file")
    add("--format", choices=("text", "markdown"), default="text", help="default: text")


def run(context: Context, args: argparse.Namespace) -> int:
    snapshot = WorkTree(Repository())
    config_file = load(snapshot)
    update = Update(context, snapshot)
    outcomes = update.outcomes(find_pins(snapshot, config_file, args.only), args.cooldown)
    if not args.dry_run:
        update.write()
    notes = [
        f"{name} takes its version from {own.version_from}. Update it there."
        for name, own in config_file.config.tables().items()
        if own.version_from and not args.only
    ]
    if args.format == "markdown":
        # It may be on its way to the log of a job, and it quotes what tools printed.
        output.write(defused(formats.as_markdown(outcomes, notes, args.dry_run)).encode())
    else:
        with output.commands_paused(options.in_actions()):
            output.write(formats.as_text(outcomes, notes, args.dry_run))
    return 2 if any(one.error and not one.bump for one in outcomes) else 0


def _days(text: str) -> int:
    if not text.isdecimal() or int(text) > _LONGEST_COOLDOWN:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {_LONGEST_COOLDOWN}")
    return int(text)
