"""Finds the preset of the program that a command starts."""

import os
import re
from collections.abc import Sequence

from lintkit.tools.presets.preset import Preset
from lintkit.tools.presets.table import PRESETS


def program_words(command: Sequence[str]) -> list[str]:
    """The command from its program's name on, also for `.venv/bin/black` and `python -m black`."""
    name = os.path.basename(command[0]).removesuffix(".exe")
    if re.fullmatch(r"python[\d.]*", name) and "-m" in command[1:-1]:
        return list(command[command.index("-m") + 1 :])
    return [name, *command[1:]]


def preset_for(command: Sequence[str]) -> Preset | None:
    words = tuple(program_words(command))
    return next((one for one in PRESETS.values() if words[: len(one.program)] == one.program), None)
