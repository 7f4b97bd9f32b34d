"""Finds the developer's environments, by where each package manager keeps them."""

import glob
import hashlib
import os
import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from lintkit import system
from lintkit.checkout.ignored import Ignored, stamp
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import LintkitError
from lintkit.processes.context import Context

#: Where a Python environment has its packages. The second is Windows'.
SITES = "lib/*/site-packages", "Lib/site-packages"
#: In a checkout's place, the folder for environments that the developer keeps outside the project.
_OUTSIDE = "../.environments"
_LONGEST_ANSWER = 60


class Kind(NamedTuple):
    """Describes one sort of environment."""

    #: It is known by the name of its folder, or else by a file in that.
    folder: str
    mark: str
    #: Patterns for what changes in it when a package is installed or removed.
    changing: tuple[str, ...]


VIRTUAL = Kind("", "pyvenv.cfg", ("pyvenv.cfg", "bin", "Scripts", *SITES))  # uv, poetry, pdm, pip
NODE = Kind("node_modules", "", (".", ".bin", ".package-lock.json"))  # npm, pnpm, yarn
#: Its programs have their own place built in, so pixi builds another one in the checkout.
PIXI = Kind(".pixi", "", tuple(f"envs/*/{site}" for site in SITES))


class Manager(NamedTuple):
    """Describes a package manager that keeps environments elsewhere, by the project's full name."""

    lock_file: str
    #: Prints where the project's environment is, and creates none.
    question: tuple[str, ...]
    #: Makes it use `.venv` in the project.
    variables: Mapping[str, str]


MANAGERS = (
    Manager(
        "poetry.lock",
        ("poetry", "env", "info", "--path"),
        {"POETRY_VIRTUALENVS_IN_PROJECT": "true"},
    ),
    Manager("Pipfile.lock", ("pipenv", "--venv"), {"PIPENV_VENV_IN_PROJECT": "1"}),
)
#: Each names an environment that package managers install into.
NAMING_VARIABLES = "UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV"


def is_lock_file(path: str) -> bool:
    """Tells by its name whether a package manager keeps an environment in line with this file."""
    return path.endswith((".lock", "-lock.json", "-lock.yaml"))


def kind_of(name: str) -> Kind | None:
    """Tells which sort of environment the folder `name` is, if any."""
    for kind in (NODE, PIXI, VIRTUAL):
        is_marked = kind.mark and os.path.isfile(os.path.join(name, kind.mark))
        if is_marked or (os.path.basename(name) == kind.folder and os.path.isdir(name)):
            return kind
    return None


def stamp_of(name: str) -> str:
    """Gives a text that changes when a package is installed in the environment at `name`."""
    kind = kind_of(name)
    return stamp(*matching(name, *kind.changing)) if kind else ""


def matching(folder: str, *patterns: str) -> list[str]:
    """Gives the full names of what the patterns match in `folder`."""
    found = (path for one in patterns for path in sorted(glob.glob(one, root_dir=folder)))
    return [os.path.join(folder, path) for path in found]


def find(snapshot: Snapshot, ignored: Ignored, variables: Mapping[str, str]) -> dict[str, str]:
    """Gives the full name of each environment, by the path that its copy has in a checkout."""
    repo = snapshot.repo
    # One at the root may be neither tracked nor ignored, and git lists a link as a file.
    at_root = [entry.name for entry in os.scandir(repo.root) if entry.is_dir()]
    tracked = {path.partition("/")[0] for path in snapshot.paths()}
    paths = {*ignored.folders, *ignored.named(".venv", NODE.folder), *set(at_root) - tracked}
    found = {
        path: repo.on_disk(path)
        for path in sorted(paths)
        if kind_of(repo.on_disk(path)) in (VIRTUAL, NODE)
    }
    named = [
        os.path.join(repo.root, variables[one]) for one in NAMING_VARIABLES if variables.get(one)
    ]
    on_path = filter(
        kind_of, map(os.path.dirname, filter(os.path.isabs, os.get_exec_path(variables)))
    )
    for name in (*named, *(one for one in on_path if imports_from(one, repo.root))):
        is_new = os.path.realpath(name) not in map(os.path.realpath, found.values())
        if is_new and kind_of(name) is VIRTUAL:
            found[place_outside(name)] = name
    return found


def place_outside(name: str) -> str:
    """Gives the path, from a checkout's root, for an environment that is not in the project."""
    return f"{_OUTSIDE}/{hashlib.sha256(os.fsencode(os.path.realpath(name))).hexdigest()[:8]}"


def imports_from(prefix: str, root: str) -> bool:
    """Tells whether the Python at `prefix` has an editable install of files below `root`."""
    patterns = (f"{site}/{name}" for site in SITES for name in ("*.pth", "*editable*.py"))
    for name in filter(os.path.isfile, matching(prefix, *patterns)):
        with open(name, "rb") as file:
            if os.fsencode(root) in file.read():
                return True
    return False


def ask_managers(
    context: Context, snapshot: Snapshot, answers: dict[str, tuple[str, str]]
) -> dict[str, str]:
    """Does as `find` does, for environments that only their manager can find.

    Asking takes most of a second, so `answers` keeps each name, with a stamp of the folder in which
    the manager would create or choose another.
    """
    variables = context.processes.environ
    is_in_conda = variables.get("CONDA_PREFIX") and variables.get("CONDA_DEFAULT_ENV") != "base"
    if variables.get("VIRTUAL_ENV") or is_in_conda:
        return {}  # both managers use the active environment
    found = {}
    for manager in MANAGERS:
        for path in snapshot.files:
            if not path.endswith(manager.lock_file):
                continue
            place = posixpath.join(posixpath.dirname(path), ".venv")
            if os.path.lexists(snapshot.repo.on_disk(place)):
                continue
            name, known = answers.get(path, ("", ""))
            if not name or known != _stamp_beside(name):
                name = _ask(context, manager, snapshot.repo.on_disk(posixpath.dirname(path)))
                answers[path] = name, _stamp_beside(name)
            if name and kind_of(name) is VIRTUAL:
                found[place] = name
    return found


def _stamp_beside(name: str) -> str:
    folder = os.path.dirname(name)
    return stamp(folder, os.path.join(folder, "envs.toml"))  # `poetry env use` writes that


def _ask(context: Context, manager: Manager, folder: str) -> str:
    program, *words = manager.question
    if not (found := system.find_program(program)):
        return ""
    try:
        done = context.processes.run([found, *words], b"", _LONGEST_ANSWER, folder)
    except LintkitError:
        return ""  # a hook that needs this manager will say what is wrong with it
    return "" if done.status else os.fsdecode(done.stdout).strip()
