"""The options that `check`, `fix` and the hooks share."""

import argparse
import os
import re

from lintkit.model.stages import STAGES, stage_named

FORMATS = ("text", "json", "patch", "github", "sarif", "gitlab")


def add_selection_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "what to judge", "By default: the work tree, against where HEAD left the base branch."
    )
    add = group.add_argument
    add("paths", nargs="*", metavar="PATH", help="judged whole, unless with --base or --staged")
    one = group.add_mutually_exclusive_group().add_argument
    one("--base", metavar="REF", help="compare with the merge base of HEAD and REF")
    one("--staged", action="store_true", help="judge the index, against HEAD")
    one("--all", action="store_true", help="judge every file whole")
    add("--pr-body", metavar="FILE", help="the pull request's description, to judge too")


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to run")
    add = group.add_argument
    add("--whole-files", action="store_true", help="judge changed files with their old problems")
    add("--target", metavar="BRANCH", help="the branch that this will merge into")
    add("--format", choices=FORMATS, help="default: text, or github under GitHub Actions")
    add("--shard", type=_shard, metavar="I/N", help="judge only the I-th of N even shares")
    add_judging_arguments(group)


def add_judging_arguments(group: argparse._ActionsContainer) -> None:
    """Adds the options that `debt` has too."""
    add = group.add_argument
    add_names_argument(group, "--only", "run only this tool or rule")
    add_names_argument(group, "--skip", "leave out this tool or rule")
    add(
        "--hook-stage",
        type=stage_named,
        choices=STAGES,
        help="of .pre-commit-config.yaml, run the hooks of this stage",
    )
    add("--config", metavar="FILE", help="use this config, not the repository's")
    add_display_arguments(group)
    add("--jobs", "-j", type=positive, metavar="N", help="files at once (default: one a core)")
    add("--no-cache", action="store_true", help="neither use nor store earlier verdicts")


def add_display_arguments(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("--color", choices=("auto", "always", "never"), default="auto", help="default: auto")
    add("--verbose", "-v", action="store_true", help="list each tool, its version and its time")


def add_names_argument(group: argparse._ActionsContainer, flag: str, purpose: str) -> None:
    purpose += " (repeatable)"
    group.add_argument(flag, action="extend", type=_names, default=[], metavar="NAME", help=purpose)


def _names(text: str) -> list[str]:
    return text.split(",")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 1 to N, such as 2/4")
    return int(found[1]), int(found[2])


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"
