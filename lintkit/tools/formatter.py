"""Holds what the built-in formatters share. They take text, so they need no checkout."""

import abc
import functools
import hashlib
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from lintkit.checkout.tree import Tree
from lintkit.config.settings import ToolSettings
from lintkit.model.check import File
from lintkit.tools.contract import Batch, Output, Settings, Tool, Traits, Workspace


class Style(Struct, frozen=True, dict=True):
    """Holds a formatter's options for the files of one folder."""

    #: The file that they come from, or None for the config's `style` and for the default.
    path: str | None
    #: (name, value) pairs that the tool is run with: options, or files and their content.
    items: tuple[tuple[str, str], ...]
    #: Equal for two styles that differ only in comments, layout or other tools' sections.
    meaning: object

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii(self.items).encode()).hexdigest()


class Styles(Settings, abc.ABC):
    """Finds the style of each file, as the formatter would find it in a checkout."""

    #: Whatever picks the formatter's version. Another one is a change of settings.
    release: object = None
    #: The files that say so, besides lintkit's own config.
    release_files: frozenset[str] = frozenset()

    @abc.abstractmethod
    def style(self, path: str) -> Style:
        """Gives the style that holds for `path`."""

    def of(self, path: str) -> object:
        return self.release, self.style(path).meaning

    def origin(self, path: str) -> str:
        return self.style(path).path or "no style file"


def formatter_traits(own: ToolSettings, **more: Any) -> Traits:
    """Gives the traits of a built-in formatter that has the table `own`."""
    forgives = "nothing" if own.old_problems == "fail" else "all"
    return replace(Traits(edits="layout", level=own.level, **more), forgives=forgives)


class Formatter(Tool):
    """Formats the text of one file at a time, which lintkit gives it."""

    settings: Styles
    #: Roughly how long it takes for a byte.
    seconds_per_byte: float

    def __init__(self) -> None:
        self._changed: dict[File, bytes] = {}

    @abc.abstractmethod
    def format(self, file: File) -> bytes:
        """Gives what the formatter's in-place mode makes of `file`."""

    @abc.abstractmethod
    def plain_command(self, path: str) -> tuple[str, ...] | None:
        """Gives the command that formats `path` without lintkit, less the path."""

    @abc.abstractmethod
    def plain_program(self) -> str | None:
        """Finds that command's program on this machine, in the version that lintkit runs."""

    def formatted(self, file: File) -> bytes:
        """Formats `file`, and remembers a change, which a fix will ask for again."""
        if file in self._changed:
            return self._changed[file]
        if (text := self.format(file)) != file.text:
            self._changed[file] = text
        return text

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        [path] = paths
        file = File(path, workspace.tree.content(path))
        text = self.formatted(file)
        return Output({path: text} if text != file.text else {})

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        # Asking git for sizes pays only where some files have to wait.
        sizes = tree.sizes(paths) if len(paths) > cores else dict.fromkeys(paths, 10_000)
        return [Batch([path], sizes[path] * self.seconds_per_byte) for path in paths]
