"""Show the config, the base, the tools, the hooks and the cache; for a path, what applies and why.

Advice exits 0. What would keep `check` from judging exits 2.
"""

import argparse

from lintkit.adopt.doctor.one_path import explain
from lintkit.adopt.doctor.overview import overview
from lintkit.cli.output import write
from lintkit.config.load import load
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.processes.context import Context
from lintkit.report.escape import visible, visible_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file or a folder to explain")
    parser.add_argument("--config", metavar="FILE", help="use this config, not the repository's")


def run(context: Context, args: argparse.Namespace) -> int:
    repo = Repository()
    named = [] if args.path is None else [repo.path_of(args.path)]
    snapshot = WorkTree(repo, named)
    config_file = load(snapshot, args.config)
    found = (
        explain(context, named[0], snapshot, config_file)
        if named
        else overview(context, snapshot, config_file)
    )
    width = max(len(label) for label, _ in found.facts) + 2
    lines = [
        visible(label).ljust(width) + visible_lines(fact, " " * width)
        for label, fact in found.facts
    ]
    if found.advice:
        lines += ["", "Advice:", *(f"  {visible(line)}" for line in found.advice)]
    write("\n".join(lines) + "\n")
    return 2 if found.broken else 0
