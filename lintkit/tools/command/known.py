"""What some common tools read besides the file that they judge.

Any tool works without an entry here. An entry saves copying the whole tree for it, keeps its
verdicts cached when other files change, and spares its users from listing `config-files`.
"""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple


class Habits(NamedTuple):
    #: As `config-files`.
    config_files: tuple[str, ...] = ()
    #: Keys of `[project]` in pyproject.toml that act as its settings.
    project_keys: tuple[str, ...] = ()
    #: Finds, in a config file, the path of another one that it builds on.
    extends: str | None = None
    #: It tells first-party imports by which folders and Python modules exist.
    finds_modules: bool = False
    #: It looks into the header that belongs to a source file.
    reads_own_header: bool = False
    #: A file, and its content, that ends its search for settings, which `.git` does not.
    fence: tuple[str, str] | None = None
    #: It takes a byte order mark for code on its standard input, though not in a file.
    trips_on_bom: bool = False


KNOWN = {
    "black": Habits(("pyproject.toml", ), project_keys=("requires-python", )),
    "isort": Habits(
        (".isort.cfg", "pyproject.toml", "setup.cfg", "tox.ini", ".editorconfig"),
        finds_modules=True,
        trips_on_bom=True,
    ),
    "flake8": Habits(("/setup.cfg", "/tox.ini", "/.flake8")),
    "ruff": Habits(
        (".ruff.toml", "ruff.toml", "pyproject.toml"),
        project_keys=("requires-python", ),
        extends=r"""(?m)^\s*extend\s*=\s*["']([^"'\n]+)""",
        finds_modules=True,
        fence=("ruff.toml", 'src = ["repository", "repository/src"]\n'),
    ),
    "cpplint": Habits(
        ("CPPLINT.cfg", ), reads_own_header=True, fence=("CPPLINT.cfg", "set noparent\n")
    ),
}  # yapf: disable


def program_name(command: Sequence[str]) -> str:
    """What a command runs: `black`, also for `.venv/bin/black` and `python -m black`."""
    name = posixpath.basename(command[0]).removesuffix(".exe")
    if re.fullmatch(r"python[\d.]*", name) and "-m" in command[1:-1]:
        return command[command.index("-m") + 1]
    return name
