"""Finds the program that a command starts, and what tells one release of it from another."""

import glob
import os
import posixpath
import re
import shutil
import sysconfig
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.execution.context import Context
from lintkit.execution.packages import provide
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.tools.command.known import program_name


class Program(NamedTuple):
    path: str  # relative for a script in the snapshot
    search_path: str  # its PATH
    origin: str
    version: str  # empty if no package tells it
    identity: str


def find_program(
    context: Context, key: str, command: Sequence[str], requires: Sequence[str], snapshot: Snapshot
) -> Program:
    """Installs `requires` first, if need be. `key` is the command's place in the config."""
    # A hook's PATH may lack the folder that lintkit and its neighbours are in.
    folders = [*map(os.path.abspath, os.get_exec_path()), sysconfig.get_path("scripts")]
    origin = version = ""
    sites: list[str] = []
    if requires:
        try:
            environment = provide(context, requires)
        except SetupError as error:
            raise SetupError(f"{key.rpartition('.')[0]}.requires: {error}") from None
        folders.insert(0, sysconfig.get_path("scripts", "venv", {"base": environment.prefix}))
        names = program_name(command), re.split(r"[^\w.-]", requires[0])[0]
        version = next((found.version for found in map(environment.package, names) if found), "")
        origin, sites = environment.origin, list(environment.folders)
    search_path = os.pathsep.join(folders)

    name = command[0]
    path: str | None
    if "/" in name and snapshot.resolve(posixpath.normpath(name)):
        path, origin = posixpath.normpath(name), f"{name} in the repository"
    else:
        path = shutil.which(snapshot.repo.on_disk(name) if "/" in name else name, path=search_path)
        if path is None:
            raise SetupError(
                f"{key}: there is no program {name}. Install it, or name its package in `requires`."
            )
        prefix = os.path.dirname(os.path.dirname(path))
        sites += glob.glob(os.path.join(glob.escape(prefix), "lib", "python*", "*-packages"))
    outside = list(filter(os.path.isfile, filter(os.path.isabs, (path, *command[1:]))))
    # A pinned install is made anew on each CI machine, and its packages say what it is.
    if requires and os.path.dirname(path) == folders[0]:
        outside.remove(path)
    stamps = [(word, os.path.getsize(word), os.path.getmtime(word)) for word in outside]
    return Program(path, search_path, origin or path, version, repr((stamps, _packages(sites))))


def _packages(sites: Sequence[str]) -> list[str]:
    """Every package with its version: a plug-in changes verdicts as much as the tool does."""
    entries = (entry for site in filter(os.path.isdir, sites) for entry in os.listdir(site))
    return sorted({entry for entry in entries if entry.endswith("-info")})
