"""What the built-in formatters share. They take text, so they need no checkout."""

import abc
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lintkit.attribution.languages.language import Language
from lintkit.model.check import File
from lintkit.tools.contract import Output, Tool, Workspace
from lintkit.tools.style import Style

if TYPE_CHECKING:
    from lintkit.tools.excerpts.excerpt import Excerpt


class Formatter(Tool):
    rewrites = True

    @abc.abstractmethod
    def language(self) -> Language:
        """That of every file that it takes, whatever the file's name."""

    @abc.abstractmethod
    def style(self, path: str) -> Style:
        """The style that holds for `path`."""

    @abc.abstractmethod
    def format(self, file: File) -> bytes:
        """What the formatter's in-place mode makes of `file`."""

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        files = [File(path, workspace.tree.content(path)) for path in paths]
        return Output({one.path: text for one in files if (text := self.format(one)) != one.text})

    def excerpt(self, file: File, other: bytes) -> "Excerpt | None":
        """`file` and another version of it, less the parts that they share, if that is safe."""
        return None

    def cost(self, size: int, new: int) -> int:
        """Roughly the nanoseconds for a file with `new` bytes more than its base."""
        return 1500 * size

    @abc.abstractmethod
    def plain_command(self, path: str) -> tuple[str, ...] | None:
        """The command that formats `path` without lintkit, less the path."""

    @abc.abstractmethod
    def plain_program(self) -> str | None:
        """Where that command's program is on this machine, in the version that lintkit runs."""

    @abc.abstractmethod
    def ignored_by(self, path: str) -> str | None:
        """The line of the formatter's own ignore list that covers `path`."""

    def covers(self, path: str) -> bool:
        return super().covers(path) and not self.ignored_by(path)

    def why_not(self, path: str) -> str | None:
        pattern = self.ignored_by(path)
        return super().why_not(path) or (pattern and f"excluded by {pattern}")

    def settings_origin(self, path: str) -> str:
        return self.style(path).path or "no style file"
