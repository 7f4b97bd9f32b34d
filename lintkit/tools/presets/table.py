"""Gathers the presets by name."""

from lintkit.tools.presets.formatters import FORMATTERS
from lintkit.tools.presets.other_linters import OTHER_LINTERS
from lintkit.tools.presets.python_linters import PYTHON_LINTERS
from lintkit.tools.presets.type_checkers import TYPE_CHECKERS

ALL_PRESETS = FORMATTERS | PYTHON_LINTERS | TYPE_CHECKERS | OTHER_LINTERS
#: Those that `[tools.NAME]` can install, which are those on PyPI.
PRESETS = {name: preset for name, preset in ALL_PRESETS.items() if preset.package}
