"""Ends a tool's search for settings above the checkout, where it would find personal ones."""

import functools
import itertools
import os

from lintkit.processes.context import Context
from lintkit.tools.presets.preset import Preset


def hide_settings_above(context: Context, root: str, preset: Preset) -> None:
    parent, name = os.path.split(root)
    boundaries = {".editorconfig": "root = true\n"}
    if preset.boundary:
        folders = itertools.accumulate(parent.split(os.sep)[:-1], lambda a, b: f"{a}{os.sep}{b}")
        names = [f"{up}{os.sep}{one}" for up in folders for one in preset.config_files]
        if any(map(os.path.exists, names)):
            boundaries[preset.boundary[0]] = preset.boundary[1]
    for file_name, text in boundaries.items():
        target = os.path.join(parent, file_name)
        context.once(
            ("boundary", target, os.stat(parent).st_ino),
            functools.partial(_write, target, text.replace("{root}", name)),
        )


def _write(name: str, text: str) -> None:
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
