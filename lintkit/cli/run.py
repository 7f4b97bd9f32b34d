"""Do what `pre-commit run` does, with its arguments: fix files, and exit 1 if any changed."""

import argparse
import os

from msgspec.structs import replace

from lintkit import system
from lintkit.cli import judging, options, output
from lintkit.config.hook_file import hook_files
from lintkit.config.load import ConfigFile, load
from lintkit.config.settings import PreCommitSettings
from lintkit.engine.result import Result
from lintkit.git.change import Change
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.git.work_tree import WorkTree
from lintkit.hooks.runners import hand_over
from lintkit.model.errors import LintkitError, SetupError
from lintkit.model.findings import Finding
from lintkit.model.stages import ALL_STAGES, RUNNER_STAGES, stage_named
from lintkit.processes.context import Context
from lintkit.report.text import plural
from lintkit.selection import compare, hook_runner
from lintkit.selection.pushed import range_variables
from lintkit.selection.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = True  # many guides say `pre-commit run --all`
    add = parser.add_argument
    add("only", nargs="*", metavar="HOOK", help="run only this hook, tool or rule")
    group = parser.add_argument_group("what to judge", "By default: the staged files.")
    one = group.add_mutually_exclusive_group().add_argument
    one("--all-files", "-a", action="store_true", help="every tracked file, whole")
    one("--files", nargs="*", default=[], metavar="FILE", help="these files, whole")
    group.add_argument("--from-ref", "--source", "-s", metavar="REF", help="what changed since REF")
    group.add_argument("--to-ref", "--origin", "-o", metavar="REF", help="and up to REF, not HEAD")
    add("--hook-stage", "--stage", type=stage_named, choices=ALL_STAGES, help="default: pre-commit")
    add("--commit-msg-filename", metavar="FILE", help="the message, for the stages that read one")
    add("--show-diff-on-failure", action="store_true", help="print the fixes that were made")
    add("--config", "-c", dest="hook_file", metavar="FILE", help="another config of hooks")
    add("--fail-fast", action="store_true", help="has no effect: hooks run side by side")
    options.add_display_arguments(parser)
    parser.set_defaults(skip=[], config=None, format=None, shard=None, jobs=None, no_cache=False)


def run(context: Context, args: argparse.Namespace) -> int:
    selection = _select(Repository(), args)
    config_file = _with_hooks(load(selection.snapshot), selection.snapshot, args.hook_file)
    if args.hook_stage in RUNNER_STAGES:
        return _hand_over(context, selection, config_file, args)
    if args.from_ref:
        context.push_variables = range_variables(args.from_ref, args.to_ref or "HEAD")
    found = judging.check(context, selection, config_file, args)
    result = judging.fix_found(context, _as_pre_commit_fixes(found), config_file, args, False)
    if result.fixed:
        if args.show_diff_on_failure:
            output.show_fixes(found, result.fixed)
        result.findings.append(_files_changed(result))
    else:
        # The working files may have the fixes already, while what was judged does not.
        failures = list(dict.fromkeys(found.failures + result.failures))
        result = replace(
            found, failures=failures, notes=list(dict.fromkeys(found.notes + result.notes))
        )
    output.show(result, args, judging.audience(args))
    return result.exit_status


def _as_pre_commit_fixes(found: Result) -> Result:
    """Has every fix written, as it was asked for, and only the judged files looked at again."""
    fixes = {path: replace(fix, takes_in_old=False) for path, fix in found.fixes.items()}
    selection = found.selection
    if fixes and selection.bases and selection.paths is None:
        selection = selection._replace(paths=_changed(selection))
    return replace(found, fixes=fixes, selection=selection)


def _changed(selection: Selection) -> tuple[str, ...]:
    changes = (Change(base, selection.snapshot).touched for base in selection.bases)
    return tuple(sorted(set.union(*changes)))


def _hand_over(
    context: Context, selection: Selection, config_file: ConfigFile, args: argparse.Namespace
) -> int:
    """Gives a stage that judges no change to the runner, which starts at the root."""
    words = [*args.only, f"--hook-stage={args.hook_stage}", f"--color={args.color}"]
    words += ["--verbose"] * args.verbose + ["--all-files"] * args.all_files
    if args.commit_msg_filename:
        words.append(f"--commit-msg-filename={os.path.abspath(args.commit_msg_filename)}")
    if args.from_ref:
        words += [f"--from-ref={args.from_ref}", f"--to-ref={args.to_ref or 'HEAD'}"]
    if args.files:
        words += ["--files", *map(os.path.abspath, args.files)]
    config, snapshot = config_file.config, selection.snapshot
    return hand_over(context, config, snapshot, args.hook_stage, "run", words)


def _select(repo: Repository, args: argparse.Namespace) -> Selection:
    if args.to_ref is not None and args.from_ref is None:
        raise LintkitError("--to-ref needs --from-ref.")
    if args.from_ref is not None:
        return _select_range(repo, args.from_ref, "HEAD" if args.to_ref is None else args.to_ref)
    if args.files:
        # A list from `git diff --name-only` has deleted files too, which pre-commit passes over.
        paths = tuple(repo.path_of(name) for name in args.files if os.path.lexists(name))
        named = compare.whole(WorkTree(repo, paths), repo.current_branch(), "the named files")
        return named._replace(paths=paths, fix_options=(), calls_as_declared=True)
    if args.all_files:
        tree = WorkTree(repo)
        tracked = {*tree.paths(), *tree.listing.submodules} - tree.untracked
        everything = compare.whole(tree, repo.current_branch(), "the tracked files")
        return everything._replace(paths=tuple(tracked) if tree.untracked else None)
    return compare.staged(Index(repo))


def _select_range(repo: Repository, start: str, end: str) -> Selection:
    """Takes the names of the files from the range and their text as staged, like pre-commit."""
    if not start or not (commit := repo.commit(end)):
        raise LintkitError(f"{start!r} to {end!r} is not a range of commits in this clone.")
    selection = hook_runner.commit_range(Commit(repo, commit), start)
    return selection._replace(snapshot=Index(repo), paths=_changed(selection))


def _with_hooks(config_file: ConfigFile, snapshot: Snapshot, chosen: str | None) -> ConfigFile:
    """Turns the hooks on, also where lintkit's config leaves them to their runner."""
    config = config_file.config
    hooks = config.pre_commit or PreCommitSettings()
    if chosen is not None:
        if not os.path.isfile(chosen):
            raise SetupError("no such file", chosen)
        name = system.relative_name(os.path.abspath(chosen), snapshot.repo.root)
        hooks = replace(hooks, file=name)
    elif config.pre_commit or not hook_files(snapshot, config):
        return config_file
    # With hooks, yapf and clang-format run only if they have tables.
    keeps_tools = config_file.path or chosen is None
    tools = config.tools | config.tables() if keeps_tools else config.tools
    # A config from outside the snapshot holds for the base too.
    return ConfigFile(replace(config, pre_commit=hooks, tools=tools), "the command line")


def _files_changed(result: Result) -> Finding:
    message = f"The hooks changed {plural(len(result.fixed), 'file')}. Review and `git add` that."
    return Finding("run", "", 0, 0, message)
