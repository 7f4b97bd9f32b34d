"""Checks or fixes a selection with the options of a command line. Hooks come through here too."""

import argparse

from lintkit.config.load import ConfigFile
from lintkit.engine.head_start import head_start
from lintkit.engine.result import Result
from lintkit.git.base import in_ci
from lintkit.git.index import Index
from lintkit.git.work_tree import WorkTree
from lintkit.processes.context import Context
from lintkit.report.commands import Audience, own_program
from lintkit.report.progress import progress_bar
from lintkit.selection.selection import Selection, is_chosen
lazy from lintkit.cache import Memory
lazy from lintkit.engine.findings import find_conflict
lazy from lintkit.engine.fixing import write_fixes
lazy from lintkit.engine.run import Options, run
lazy from lintkit.engine.shard import Shard


def check(
    context: Context,
    selection: Selection,
    config_file: ConfigFile,
    args: argparse.Namespace,
    for_fixes: bool = False,
) -> Result:
    if args.hook_stage and selection.stages:
        selection = selection._replace(stages=(args.hook_stage,))
    head_start(context, selection, config_file.config, is_chosen("yapf", args.only, args.skip))
    # Imported only now, while the tools' interpreters start.
    shard = args.shard and Shard(*args.shard)
    with progress_bar() as progress:
        options = Options(args.only, args.skip, args.jobs, not args.no_cache, shard, progress)
        memory: Memory = context.once("what this command's runs share", dict)
        return run(
            context, selection, config_file, options._replace(memory=memory, for_fixes=for_fixes)
        )


def fix(
    context: Context,
    selection: Selection,
    config_file: ConfigFile,
    args: argparse.Namespace,
    staging: bool = True,
) -> Result:
    """Finds the fixes, and then does as `fix_found`. A type checker sees only the fixed files."""
    found = check(context, selection, config_file, args, for_fixes=True)
    # Any tool may be the one that stops at a merge conflict, which leaves that file unfixed.
    has_conflict = any(find_conflict(fix.before or b"") for fix in found.fixes.values())
    if found.left_out and (has_conflict or not found.fixes):
        found = check(context, selection, config_file, args)
    result = fix_found(context, found, config_file, args, staging)
    authors = {name for fix in result.fixes.values() for names in fix.authors for name in names}
    if authors & found.left_out:  # it rewrites files after all
        fixed, result = result.fixed, fix_found(context, result, config_file, args, staging)
        result.fixed = sorted({*fixed, *result.fixed})
    return result


def fix_found(
    context: Context,
    result: Result,
    config_file: ConfigFile,
    args: argparse.Namespace,
    staging: bool,
) -> Result:
    """Writes the fixes, and returns what a check would now find in the index or the work tree.

    A hook turns `staging` off.
    """
    selection = result.selection
    if not result.fixes:
        return result
    # The files with fixes are this shard's already.
    unsharded = argparse.Namespace(**vars(args) | {"shard": None})
    written = write_fixes(
        result, lambda other: check(context, other, config_file, unsharded), in_hook=not staging
    )
    repo = selection.snapshot.repo
    in_index = staging and isinstance(selection.snapshot, Index)
    now = Index(repo) if in_index else WorkTree(repo, selection.paths or ())
    # A fix that undoes the whole change must not make a CI run judge everything.
    result = check(
        context, result.selection._replace(snapshot=now, all_if_unchanged=False), config_file, args
    )
    result.unchanged = False
    result.failures += written.failures
    result.fixed = written.paths
    result.notes += written.notes
    return result


def audience(args: argparse.Namespace, in_hook: bool = False) -> Audience:
    options = [f"--only={name}" for name in args.only] + [f"--skip={name}" for name in args.skip]
    if args.hook_stage:
        options.append(f"--hook-stage={args.hook_stage}")
    if args.config:
        options.append(f"--config={args.config}")
    program = ("lintkit",) if in_ci() and not in_hook else own_program(trust_path=not in_hook)
    return Audience(program, tuple(options), verbose=args.verbose)
