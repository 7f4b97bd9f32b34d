"""What workflows call to act on pull requests. None of these runs a tool or reads the config."""

import argparse
import os
import re

from lintkit.cli import options, output
from lintkit.github import report
from lintkit.github.actions import event, runner
from lintkit.github.actions.annotations import annotation
from lintkit.github.bot.api import Api, Forbidden
from lintkit.github.bot.autofix import Autofix
from lintkit.github.bot.expire import Policy, expire
from lintkit.github.bot.forks import Refused
from lintkit.github.bot.pulls import NothingToDo, reported_pull
from lintkit.github.bot.review import Review
from lintkit.processes.context import Context
from lintkit.report.escape import visible

# Seconds to wait for rate limits. Nobody waits for `expire`, so it sits out an hourly one.
_PATIENCE = 300
_PATIENCE_OF_EXPIRE = 3700
_MOST_REASONS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    review = commands.add_parser("review", help="post suggestions, and one comment with the rest")
    fix = commands.add_parser("autofix", help="push one style commit to the pull request's branch")
    for command in (review, fix):
        command.add_argument(
            "--report", required=True, metavar="FILE", help="the `report` output of lintkit check"
        )
    review.add_argument(
        "--name", type=_name, default="lintkit", help="each name has a comment of its own"
    )
    review.add_argument(
        "--declined", default="", metavar="TEXT", help="the `declined` output of autofix"
    )
    fix.add_argument(
        "--forks", action="store_true", help="under workflow_run, push white space to forks too"
    )
    add = commands.add_parser("expire", help="fail pull requests whose checks are old").add_argument
    add("--days", type=options.positive, default=7, metavar="N", help="default: 7")
    for flag, verb in (("--only", "look only at"), ("--skip", "ignore")):
        purpose = f"{verb} checks with such a name; * stands for any text (repeatable)"
        add(flag, action="append", default=[], metavar="PATTERN", help=purpose)


def _name(text: str) -> str:
    if not re.fullmatch(r"\w+([.-]\w+)*", text, re.ASCII):
        raise argparse.ArgumentTypeError("it takes letters and digits, joined by -, _ or .")
    return text


def run(context: Context, args: argparse.Namespace) -> int:
    if args.command == "expire":
        # This job's own check says nothing about the code.
        policy = Policy(args.days, args.only, [*args.skip, os.environ.get("GITHUB_JOB", "")])
        for line in expire(Api(_PATIENCE_OF_EXPIRE), event.load(), policy):
            _say(args, line)
        return 0
    try:
        _say(args, _act_on_report(context, args))
    except NothingToDo as reason:
        _say(args, f"nothing to do: {reason}")
    except Forbidden as error:
        # The check has given the verdict. A fork's token is read-only whatever the workflow says.
        output.write(annotation("warning", f"lintkit {args.command} was skipped: {error}."))
    return 0


def _act_on_report(context: Context, args: argparse.Namespace) -> str:
    trigger, handed, api = event.load(), report.read(args.report), Api(_PATIENCE)
    pull = reported_pull(api, trigger, handed)
    if args.command == "review":
        return Review(api, pull, args.name).post(handed, args.declined)
    autofix, reasons = Autofix(context, api, trigger, pull), []
    try:
        return autofix.push(handed, args.forks)
    except (NothingToDo, Forbidden, Refused) as reason:
        reasons.append(str(reason))
        raise
    finally:
        reasons += [f"{visible(path[:200])}: {why}" for path, why in autofix.objections.items()]
        if args.forks:
            runner.set_outputs({"declined": "\n".join(reasons[:_MOST_REASONS])})


def _say(args: argparse.Namespace, line: str) -> None:
    output.write(runner.defused(f"lintkit {args.command}: {visible(line)}\n"))
