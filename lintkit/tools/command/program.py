"""Finds the program that a command starts, and what tells one release of it from another."""

import glob
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
lazy import sysconfig

from lintkit import system
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.packages import Environment, beside_lintkit, provide
from lintkit.tools.presets.launchers import program_words

# From a program's folder. The last two are Windows', where python.exe may be above `Scripts`.
_SITES = "../lib/python*/*-packages", "../Lib/site-packages", "Lib/site-packages"


class Program(NamedTuple):
    #: The whole command. Its first word is a full name, or the path of a script in the snapshot.
    command: Sequence[str]
    variables: Mapping[str, str]
    origin: str
    version: str  # empty if no package tells it
    identity: str
    #: It has an environment of its own, which `identity` describes in full.
    is_isolated: bool


def find_program(
    context: Context, key: str, command: Sequence[str], requires: Sequence[str], snapshot: Snapshot
) -> Program:
    """Installs `requires` first, if need be. `key` is the command's place in the config."""
    # A hook's PATH may lack the folder that lintkit and its neighbours are in.
    inherited = map(os.path.abspath, os.get_exec_path(context.environ))
    folders = [*inherited, sysconfig.get_path("scripts")]
    origin = version = ""
    sites: list[str] = []
    if requires:
        environment = _environment(context, key, requires)
        folders.insert(0, sysconfig.get_path("scripts", "venv", {"base": environment.prefix}))
        names = program_words(command)[0], re.split(r"[^\w.-]", requires[0])[0]
        version = next((found.version for found in map(environment.package, names) if found), "")
        origin, sites = environment.origin, list(environment.folders)
    search_path = os.pathsep.join(folders)

    name = command[0]
    path: str | None = None
    if is_script(name, snapshot):
        path, origin = posixpath.normpath(name), f"{name} in the repository"
        # git may not have its executable bit, so it is started by its first line.
        if interpreter := _interpreter(snapshot.read(path) or b""):
            command = [*interpreter, f"./{path}", *command[1:]]
            name = system.interpreter_name(command[0])
    if not is_script(name, snapshot):
        path = system.find_program(
            snapshot.repo.on_disk(name) if "/" in name else name, search_path
        )
    if path is None:
        raise SetupError(
            f"{key}: there is no program {name}. Install it, or give `version` or `requires`."
        )
    is_installed = bool(requires) and os.path.dirname(path) == folders[0]
    runs_script = re.fullmatch(r"python[\d.]*", program_words(command)[0])
    return Program(
        (path, *command[1:]),
        {"PATH": search_path},
        origin or path,
        version,
        identity_of([path, *command[1:]], is_installed, sites),
        is_installed and not runs_script,
    )


def identity_of(command: Sequence[str], is_installed: bool, sites: Sequence[str] = ()) -> str:
    """Sums up the files that `command` names in full, and the packages beside its program."""
    if os.path.isabs(command[0]):
        sites = [*sites, *site_folders(os.path.dirname(command[0]))]
    # An install is made anew on each CI machine, and its packages say what it is.
    named = command[1:] if is_installed else command
    outside = filter(os.path.isfile, filter(os.path.isabs, named))
    stamps = [(word, os.path.getsize(word), os.path.getmtime(word)) for word in outside]
    return repr((stamps, _packages(sites)))


def site_folders(program_folder: str) -> list[str]:
    """Lists the package folders of a Python whose programs are in that folder."""
    folder = glob.escape(program_folder)
    return [site for one in _SITES for site in glob.glob(os.path.join(folder, one))]


def is_script(name: str, snapshot: Snapshot) -> bool:
    return "/" in name and snapshot.resolve(posixpath.normpath(name)) is not None


def _interpreter(script: bytes) -> list[str]:
    words = os.fsdecode(script.partition(b"\n")[0][2:]).split() if script[:2] == b"#!" else []
    if words[:1] == ["/usr/bin/env"] and words[1:] and not re.match(r"-|\w+=", words[1]):
        return words[1:]
    return words


def _environment(context: Context, key: str, requires: Sequence[str]) -> Environment:
    """Gives them an environment of their own, as a plug-in beside lintkit would change verdicts."""
    beside = beside_lintkit(requires)
    # Under pre-commit, what is beside lintkit was put there by the hook's own config.
    if beside and "PRE_COMMIT" in context.environ:
        return beside
    try:
        return provide(context, requires)
    except SetupError as error:
        if beside:  # with no network
            return beside
        raise SetupError(f"{key.rpartition('.')[0]}: {error}") from None


def _packages(sites: Sequence[str]) -> list[str]:
    """Lists every package with its version: a plug-in changes verdicts as much as the tool does."""
    entries = (entry for site in filter(os.path.isdir, sites) for entry in os.listdir(site))
    return sorted({entry for entry in entries if entry.endswith("-info")})
