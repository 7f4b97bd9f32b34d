"""Runs `lintkit fix -`, a filter for editors that prints the fixed text, or nothing."""

import argparse
import os
import sys

from lintkit.cli import output, selecting
from lintkit.config.load import load
from lintkit.editor import buffer
from lintkit.engine.run import Options
from lintkit.git.repository import Repository
from lintkit.git.unsaved import Unsaved
from lintkit.model.edits import apply, split_lines
from lintkit.model.errors import LintkitError
from lintkit.processes.context import Context
from lintkit.report.text import describe_failure
from lintkit.selection import compare


def run(context: Context, args: argparse.Namespace) -> int:
    has_report, args.format = args.format, "text"  # or an error would be reported on stdout
    if args.paths != ["-"] or not args.stdin_filename:
        raise LintkitError("to fix standard input, run: lintkit fix - --stdin-filename PATH")
    if has_report or args.staged or args.shard or args.pr_body or args.hook_stage:
        raise LintkitError(
            "`fix -` takes no --format, --staged, --shard, --pr-body or --hook-stage"
        )
    name = os.path.realpath(args.stdin_filename)
    if os.path.isdir(name) or not (root := buffer.root_above(name)):
        raise LintkitError(f"{args.stdin_filename} is not a file in a git work tree")
    repo = Repository(root)
    text = sys.stdin.buffer.read()
    hides_crlf = buffer.hides_crlf(text, name)
    snapshot = Unsaved(
        repo, repo.path_of(name), text.replace(b"\n", b"\r\n") if hides_crlf else text
    )
    config_file = load(snapshot, args.config)
    base = args.base or args.target or config_file.config.base
    selection = compare.whole(snapshot, None) if args.all else compare.since(snapshot, base)
    options = Options(args.only, args.skip, args.jobs, not args.no_cache)
    judgement = buffer.judge(
        context, selecting.refine(selection, args), config_file, options, buffer.may_fix_file
    )
    if judgement.failures:
        raise LintkitError("\n".join(map(describe_failure, judgement.failures)))
    fixed = apply(split_lines(snapshot.content), judgement.safe_edits)
    output.write(fixed.replace(b"\r\n", b"\n") if hides_crlf else fixed)
    return 0
