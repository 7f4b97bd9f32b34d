"""Writes the commands that a report offers, so that they work when pasted."""

import os
import sys
from collections.abc import Iterable
from typing import NamedTuple

from lintkit import system
from lintkit.engine.result import PlainCommand, Result
from lintkit.git.base import in_ci
from lintkit.model.paths import folders_above
from lintkit.report.escape import shell_command
lazy from lintkit.git.work_tree import WorkTree

_MOST_PLAIN_FILES = 20


class Audience(NamedTuple):
    """Says who will read a report and paste its commands, and where."""

    #: How they start lintkit.
    program: tuple[str, ...] = ("lintkit",)
    #: The options of this run that `fix` needs too, such as `--only`.
    options: tuple[str, ...] = ()
    #: They are at the root of a clone of their own, with what was judged checked out.
    in_other_clone: bool = False
    #: Otherwise, the folder that they are in.
    folder: str = "."
    #: They asked for a line about each tool.
    verbose: bool = False


def own_program(trust_path: bool = True) -> tuple[str, ...]:
    """Says how to start this very lintkit. A hook cannot trust PATH, which is not the user's."""
    script = system.find_program("lintkit", os.path.dirname(sys.executable))
    if os.path.basename(sys.argv[0]).removesuffix(system.PROGRAM_SUFFIX) == "lintkit":
        script = system.find_program(os.path.abspath(sys.argv[0])) or script
    if script is None:
        return sys.executable.replace(os.sep, "/"), "-P", "-m", "lintkit"
    return (_shortest(script) if trust_path else script.replace(os.sep, "/"),)


def _shortest(program: str) -> str:
    """Gives the program's bare name, if PATH leads to the same program."""
    name = os.path.basename(program).removesuffix(system.PROGRAM_SUFFIX)
    on_path = system.find_program(name)
    return name if on_path and os.path.samefile(on_path, program) else program.replace(os.sep, "/")


def fix_command(result: Result, audience: Audience) -> str:
    selection = result.selection
    words = [*audience.program, "fix", *selection.fix_options, *audience.options]
    if selection.whole_files:
        words.append("--whole-files")
    # Of the paths that were named, only those with something to fix.
    to_fix = {folder for path in result.fixes for folder in folders_above(path)}
    named = [path for path in selection.paths or () if path in to_fix]
    return with_paths(words, named, result, audience)


def plain_commands(result: Result, audience: Audience) -> list[tuple[str, str]]:
    """Lists the formatters' own commands that are known to equal `fix`, each with its tool."""
    if not audience.in_other_clone and not isinstance(result.selection.snapshot, WorkTree):
        return []  # what was judged may not be what is on the disk
    groups: dict[PlainCommand, list[str]] = {}
    for path, fix in result.fixes.items():
        if fix.plain:
            groups.setdefault(fix.plain, []).append(path)
    commands = []
    for plain, paths in groups.items():
        # On this machine, the bare name may well be another version.
        elsewhere = audience.in_other_clone or in_ci()
        program = plain.words[0] if elsewhere else plain.program and _shortest(plain.program)
        if program and len(paths) <= _MOST_PLAIN_FILES:
            command = with_paths((program, *plain.words[1:]), paths, result, audience)
            commands.append((command, f"{plain.tool} {result.versions[plain.tool]}"))
    return commands


def with_paths(
    words: Iterable[str], paths: Iterable[str], result: Result, audience: Audience
) -> str:
    repo = result.selection.snapshot.repo
    folder = repo.root if audience.in_other_clone else os.path.realpath(audience.folder)
    names = [system.relative_name(repo.on_disk(path), folder) for path in paths]
    # So that no name is read as an option, a file of options, or one of git's magic paths.
    return shell_command([*words, *(f"./{name}" if name[0] in "-@:" else name for name in names)])
