"""Finds the program behind launchers, as `ruff` is in `env A=1 uv run --frozen python -m ruff`."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple


class Launcher(NamedTuple):
    """Describes a command that starts the program which is named after its own options."""

    #: Matches its options that have a value in the next word.
    valued: str = ""
    #: Matches its options with which the program is not started as it is named, or not here.
    opaque: str = ""
    #: Matches a line in which it tells of its own work.
    noise: str = ""
    #: The files that may define a task, which it would run in place of a program of that name.
    task_files: tuple[str, ...] = ()


_UV = Launcher(
    valued=r"-[wifPCpcb]|--(from|with(-\w+)?|(no-)?extra|(no-|only-|upgrade-)?group|env-file"
    r"|([\w-]+-)?package|python(-platform)?|project|(default-|extra-)?index(-url|-strategy)?"
    r"|find-links|(build-)?constraints|overrides|(pre)?(resolution|release)|exclude-newer"
    r"|link-mode|config-(setting|file)|cache-dir|color|keyring-provider)",
    opaque=r"--directory|-s|--(gui-)?script",
    noise=r"Using (CPython|PyPy|Python) .*|(Creating|Removed) virtual environment .*|warning: .*"
    r"|(Resolved|Prepared|Installed|Uninstalled|Audited|Checked|Bytecode compiled) \d+ .*"
    r"| *(Downloading|Downloaded|Building|Built|Updating|Updated) \S+( [@(].*)?",
)
_NPX = Launcher(
    valued=r"-p|--package", opaque=r"-c|--call|-w|--workspaces?", noise=r"npm (warn|WARN|notice).*"
)
_LAUNCHERS = {
    ("env",): Launcher(valued=r"-u|--unset", opaque=r"-[iCS].*|-|--(chdir|split-string|ignore-.*)"),
    ("uv", "run"): _UV,
    ("uv", "tool", "run"): _UV,
    ("uvx",): _UV,
    ("pipx", "run"): Launcher(valued=r"--(spec|python|pip-args|index-url)", opaque="--path"),
    ("poetry", "run"): Launcher(
        valued=r"-P|--project",
        opaque=r"-C|--directory",
        noise=r"(Creating virtualenv|Skipping virtualenv creation).*",
    ),
    ("pixi", "run"): Launcher(
        valued=r"-[emw]|--(environment|manifest-path|workspace|color|auth-file)",
        noise=r" WARN .*|✨ Pixi task.*",
        task_files=("pixi.toml", "pyproject.toml"),
    ),
    ("npx",): _NPX,
    ("npm", "exec"): _NPX,
    ("pnpm", "exec"): Launcher(opaque=r"-.+"),
}
# Python's own options, and then -m. In `python run.py -m black`, the -m is the script's.
_PYTHON_MODULE = re.compile(r"python[\d.]*(\0(-[bBdEIOPqsSuv]+|-[WX]\0?[^\0]+))*\0-m(?=\0)")


class Launch(NamedTuple):
    """Says which program a command comes to."""

    #: The index of the word that names it.
    start: int
    name: str
    launchers: tuple[Launcher, ...]


def launch_of(command: Sequence[str]) -> Launch:
    """Follows `command` through its launchers, as far as they are understood."""
    start = 0
    passed: list[Launcher] = []
    while True:
        words = program_words(command[start:])
        start = len(command) - len(words)
        name = re.split("@|==", words[0])[0] if passed else words[0]  # as in `uvx ruff@0.17`
        prefix = next((one for one in _LAUNCHERS if (name, *words[1 : len(one)]) == one), None)
        after = prefix and _after_options(_LAUNCHERS[prefix], command, start + len(prefix))
        if not prefix or not after:
            return Launch(start, name, tuple(passed))
        start = after
        passed.append(_LAUNCHERS[prefix])


def program_words(command: Sequence[str]) -> list[str]:
    """Gives the command from its program's name on, also for `bin/black` and `python -m black`."""
    words = [re.sub(r"\.(exe|cmd)$", "", os.path.basename(command[0])), *command[1:]]
    module = _PYTHON_MODULE.match("\0".join(words))
    return words[module[0].count("\0") + 1 :] if module else words


def _after_options(launcher: Launcher, command: Sequence[str], index: int) -> int | None:
    """Gives the index of the program's name, if the launcher's options leave no doubt of it."""
    while index < len(command):
        word = command[index]
        if not re.match(r"-|\w+=(?!=)", word):
            return index
        if re.fullmatch(launcher.opaque, word.partition("=")[0]):
            break
        index += 2 if re.fullmatch(launcher.valued, word) else 1
    return None
