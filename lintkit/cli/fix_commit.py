"""Fixes what is about to be committed, for the hook that `lintkit install --fix` sets up."""

import argparse
import functools

from msgspec.structs import replace

from lintkit.cli import judging, output
from lintkit.config.load import ConfigFile
from lintkit.engine.fixing import Recheck, write_fixes
from lintkit.engine.result import Result
from lintkit.git.hooks import commits_named_paths
from lintkit.git.index import Index
from lintkit.model.findings import Finding
from lintkit.processes.context import Context


def fix(
    context: Context, result: Result, config_file: ConfigFile, args: argparse.Namespace
) -> Result:
    """Takes the verdict on the staged files, and gives the one that decides the commit."""
    check = functools.partial(judging.check, context, config_file=config_file, args=args)
    # Nobody looks at these before they are committed, so none may take in old problems.
    fixes = {path: fix for path, fix in result.fixes.items() if not fix.takes_in_old}
    own = replace(result, fixes=fixes)
    if not own.fixes:
        return result
    if not commits_named_paths():
        return _fix_index(own, check)
    return _fix_working_files(own, check, result) if result.exit_status else result


def _fix_index(own: Result, check: Recheck) -> Result:
    written = write_fixes(own, check)
    output.show_fixes(own, written.paths)
    selection = own.selection
    result = check(selection._replace(snapshot=Index(selection.snapshot.repo)))
    result.failures += written.failures
    result.notes += written.notes
    # git has looked for something to commit already, and would now make an empty commit.
    if result.unchanged and len(selection.bases) == 1:
        message = "The fixes undo all that was staged, so there is nothing to commit."
        result.findings.append(Finding("fix", "", 0, 0, message))
    result.unchanged = False
    return result


def _fix_working_files(own: Result, check: Recheck, result: Result) -> Result:
    """Fixes only the working files, and lets the commit fail.

    `git commit PATH` has two indexes, and a fix to the committed one would not reach the other.
    """
    written = write_fixes(own, check, in_hook=True)
    result.fixes = {path: fix for path, fix in result.fixes.items() if path not in written.paths}
    result.fixed = written.paths
    result.failures += written.failures
    result.notes += written.notes
    if written.paths:
        result.notes.append("`git commit PATH` cannot take fixes from a hook. Run it again.")
    return result
