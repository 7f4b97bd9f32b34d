"""Finds the preset of the program that a command starts, and fits the command to it."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from lintkit.config.formats import parse_toml
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.reach import Reach
from lintkit.tools.presets.launchers import Launch, launch_of
from lintkit.tools.presets.preset import Preset
from lintkit.tools.presets.stock_hooks import COPYRIGHT_HOOKS
from lintkit.tools.presets.table import ALL_PRESETS

# The longest first, so that `ruff format` is not taken for `ruff`.
_KNOWN = sorted((*ALL_PRESETS.values(), *COPYRIGHT_HOOKS), key=lambda one: -len(one.program))


def preset_for(
    command: Sequence[str], snapshot: Snapshot, requires: Iterable[str] = ()
) -> Preset | None:
    """Gives the preset as it holds for these arguments, and with these packages beside the tool."""
    launch = launch_of(command)
    preset = next((one for one in _KNOWN if _starts(command, launch, one)), None)
    if preset is None or _is_the_projects_own(command, launch, snapshot):
        return None
    for mode in preset.modes:
        if any(re.fullmatch(mode.argument, word) for word in command[launch.start + 1 :]):
            if mode.changes is None:
                return None
            preset = replace(preset, **mode.changes)
    if launch.launchers:  # they choose the release and the plug-ins, out of lintkit's sight
        noise = "|".join((preset.noise, *(one.noise for one in launch.launchers)))
        return replace(preset, noise=noise, reach=Reach.ANYTHING)
    if preset.harmless_plug_ins and _names(requires).difference(preset.harmless_plug_ins):
        return replace(preset, reach=Reach.TREE)
    return preset


def preset_named(name: str) -> Preset:
    """Gives the preset for a script that is said to run this tool, with arguments unknown."""
    return replace(ALL_PRESETS[name], warnings_fail=True)


def with_form(command: Sequence[str], preset: Preset | None) -> tuple[str, ...]:
    """Gives the command that asks for the form of output which `preset` reads.

    `uv run yamllint -f github .` becomes `uv run yamllint --format=parsable .`.
    """
    if preset is None or not preset.program:
        return tuple(command)
    end = launch_of(command).start + len(preset.program)
    end += "".join(command[end : end + 1]) in preset.leading_options
    before = (word for word in command[:end] if word.partition("=")[0] not in preset.form_variables)
    return *before, *preset.form_options, *_without(preset.other_form_options, command[end:])


def without_fixes(command: Sequence[str], preset: Preset | None) -> tuple[str, ...]:
    """Gives the command that only reports, for a linter that may be told to fix too."""
    if preset is None or not preset.fix_flags:
        return tuple(command)
    start = launch_of(command).start
    own = [word for word in command[start:] if word not in preset.fix_flags]
    if preset.no_fix_flag and preset.no_fix_flag not in own:
        own.insert([*own, "--"].index("--"), preset.no_fix_flag)
    return *command[:start], *own


def _starts(command: Sequence[str], launch: Launch, preset: Preset) -> bool:
    words = launch.name.replace("_", "-"), *command[launch.start + 1 :]
    return words[: len(preset.program)] == preset.program


def _without(options: Sequence[str], arguments: Sequence[str]) -> Iterator[str]:
    """Leaves out `options`, as in `-f json`, `-fjson`, `--format=json` and `--pretty true`."""
    joined = tuple(one[:2] if len(one) == 3 else one for one in options if one.endswith("="))
    for before, word in zip(("", *arguments), arguments, strict=False):
        is_value = f"{before}=" in options or (before in options and word in ("true", "false"))
        if not (is_value or word in options or f"{word}=" in options or word.startswith(joined)):
            yield word


def _is_the_projects_own(command: Sequence[str], launch: Launch, snapshot: Snapshot) -> bool:
    """Tells whether it is a script, module or task of the project, which can do anything."""
    word = command[launch.start]
    if "/" in word:
        return snapshot.resolve(posixpath.normpath(word)) is not None
    is_module = command[launch.start - 1] == "-m"  # Python looks in the current folder first
    if is_module and any(snapshot.resolve(f"{word}{end}") for end in (".py", "/__main__.py")):
        return True
    files = (file for launcher in launch.launchers for file in launcher.task_files)
    try:
        return any(word in _tasks(parse_toml(snapshot.read(file) or b"", file)) for file in files)
    except SetupError:  # the launcher will say what is wrong with the file
        return True


def _tasks(table: object) -> Iterator[str]:
    """Gives the keys of every table named `tasks`, however deep it is."""
    for key, value in table.items() if isinstance(table, dict) else ():
        yield from value if key == "tasks" and isinstance(value, dict) else _tasks(value)


def _names(requirements: Iterable[str]) -> set[str]:
    """Gives the names of packages. A URL or a path gives one that no package has."""
    names = (re.split(r"[\s<>=!~;\[]", one)[0] for one in requirements)
    return {re.sub(r"[_.]", "-", name).lower() for name in names}
