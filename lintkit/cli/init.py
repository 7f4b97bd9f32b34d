"""Write lintkit.toml from the pre-commit config, workflows and requirements that are here."""

import argparse
import os
import sys

from lintkit.adopt.doctor.coverage import uncovered_languages
from lintkit.adopt.init.survey import survey
from lintkit.cli.output import write
from lintkit.config.load import CONFIG_FILES, load, parse
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.model.errors import LintkitError
from lintkit.processes.context import Context
from lintkit.report.escape import visible_lines
from lintkit.report.text import plural
from lintkit.tools.registry import build_tools

_NAME = CONFIG_FILES[0]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print the config; write no file")


def run(context: Context, args: argparse.Namespace) -> int:
    snapshot = WorkTree(Repository())
    target = snapshot.repo.on_disk(_NAME)
    if not args.dry_run and (existing := _NAME if os.path.lexists(target) else load(snapshot).path):
        raise LintkitError(
            f"{existing} has a config already, and init never overwrites one. "
            "To see what it would write: lintkit init --dry-run"
        )
    draft = survey(context, snapshot)
    content = draft.render().encode(errors="replace")
    config = parse(content, _NAME)
    assert config
    for language, count in uncovered_languages(
        build_tools(context, config, snapshot), snapshot.files
    ):
        draft.leave(language, f"no tool is meant for its {plural(count, 'file')}")
    write(visible_lines(content.decode()))
    if draft.left_out:
        print("\nNot carried over:", *draft.left_out, sep="\n  ", file=sys.stderr)
    if not args.dry_run:
        with open(target, "xb") as file:
            file.write(content)
        write(f"\nWrote {_NAME}. Try it with `lintkit check --all`, then run `lintkit install`.\n")
    return 0
