"""Reads the settings of clang-tidy in one snapshot: its release, its arguments and its files."""

import re

from lintkit.config.settings import ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.tools.clang_tidy.overlay import SETTINGS_FILE
from lintkit.tools.command.config_files import ConfigFiles
from lintkit.tools.contract import Settings
from lintkit.tools.presets.preset import Preset

_EXTRA_ARGS = re.compile(r"(?m)^\s*ExtraArgs(?:Before)?\s*:\s*(\[[^\]]*\]|(?:\s*- .*)+)")


class ClangTidySettings(Settings):
    """Knows which .clang-tidy files hold for a path."""

    def __init__(self, own: ToolSettings, snapshot: Snapshot) -> None:
        self._own = own
        self.has_arguments = bool(own.args)
        listed = [SETTINGS_FILE, *own.config_files]
        self._files = ConfigFiles(snapshot, listed, own.args, (), Preset())

    def file_names(self) -> frozenset[str]:
        return self._files.names()

    def paths(self) -> list[str]:
        return self._files.everywhere

    def of(self, path: str) -> object:
        meanings = list(map(self._files.meaning, self._files.of(path)))
        return self._own.version, self._own.requires, self._own.args, meanings

    def origin(self, path: str) -> str:
        return ", ".join(self._files.of(path)) or "no config file"

    def flags(self) -> list[str]:
        """Lists the compiler flags that any of the files adds."""
        lists = (
            one for path in self.paths() for one in _EXTRA_ARGS.findall(self._files.text(path))
        )
        return [word for one in lists for word in re.findall(r"[^\s\[\],'\"]+", one) if word != "-"]
