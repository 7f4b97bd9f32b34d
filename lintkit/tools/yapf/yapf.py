"""yapf, run through its API in worker processes."""

import functools
import posixpath
import sys
from typing import TYPE_CHECKING

from lintkit.config.settings import Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File
from lintkit.model.errors import Refusal, SetupError
from lintkit.model.patterns import Scope
from lintkit.processes.context import Context
from lintkit.processes.packages import Package, provide_package
from lintkit.tools.formatter import Formatter
from lintkit.tools.style import Style
from lintkit.tools.yapf.options import STYLE_FILES, YapfStyles

# What only formatting needs is imported then, since many changes have no Python in them.
if TYPE_CHECKING:
    from lintkit.attribution.languages.language import Language
    from lintkit.tools.excerpts.excerpt import Excerpt
    from lintkit.tools.yapf.pool import Pool

#: The releases under which excerpts were compared with whole files (benchmarks/excerpts.py).
EXCERPT_VERSIONS = {"0.30.0", "0.31.0", "0.32.0", "0.33.0", "0.40.0", "0.40.1", "0.40.2", "0.43.0"}
# In bytes. A shorter part gains less than the cutting costs. In a longer one, yapf slows down.
_SHORTEST_PART = 3000
_LONGEST_PART = 64_000
_MOST_PARTS = 32  # each takes a pass over the file's statements


class Yapf(Formatter):
    keeps_meaning = True
    way_out = "Rewrite the statement, end it with `# yapf: disable`, or exclude the file."
    # yapf needs about 250 times a file's size in memory, and 10 s for each megabyte.
    size_limit = 4 * 2**20

    def __init__(
        self, context: Context, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        super().__init__("yapf", Scope(own.include, config.exclude, own.exclude, suffixes=(".py",)))
        self._context = context
        self._own = own
        self.level = own.level
        self._timeout = own.timeout or config.timeout
        self._styles = YapfStyles(snapshot, own.style, own.version)

    def language(self) -> "Language":
        from lintkit.attribution.languages.python import Python

        return Python()

    def setting_files(self) -> frozenset[str]:
        return frozenset({*STYLE_FILES, ".yapfignore", posixpath.basename(self._own.style or "")})

    @functools.cached_property
    def _installed(self) -> tuple[Package, str]:
        return provide_package(self._context, "yapf", self._own.version)

    def cost(self, size: int, new: int) -> int:
        return 500 * size + 10_000 * new  # what is old is left out of the excerpt

    def version(self) -> str:
        return self._installed[0].version

    def origin(self) -> str:
        return self._installed[1]

    def ignored_by(self, path: str) -> str | None:
        return self._styles.ignored_by(path)

    def style(self, path: str) -> Style:
        return self._styles.style(path)

    def settings(self, path: str) -> object:
        return self._own.version, self.style(path).meaning

    def cache_key(self, path: str) -> str:
        # Old releases parse with the interpreter's lib2to3, and the guard with its ast.
        return f"{self.version()} {sys.version} {self.style(path).digest}"

    def plain_command(self, path: str) -> tuple[str, ...] | None:
        if self.style(path).path:
            return None if self._own.style else ("yapf", "-i")
        # With no style in the repository, yapf would take one from the user's home.
        return "yapf", "-i", f"--style={self._own.style or 'pep8'}"

    def plain_program(self) -> str | None:
        needs_lib2to3 = tuple(map(int, self.version().split(".")[:2])) < (0, 40)
        lacks_lib2to3 = needs_lib2to3 and sys.version_info >= (3, 13)
        return None if lacks_lib2to3 else self._installed[0].program("yapf")

    @property
    def _pool(self) -> "Pool":
        from lintkit.tools.yapf.pool import pool_for

        return pool_for(self._context, self._installed[0].folder)

    def format(self, file: File) -> bytes:
        count = self.part_count(len(file.text))
        in_parts = count > 1 and self._can_cut(file.path) and self._format_parts(file, count)
        return in_parts or self._format_whole(file)

    def part_count(self, size: int) -> int:
        """One for each idle core, and more for a very long file."""
        for_cores = min(self._pool.idle_cores(), size // _SHORTEST_PART)
        return min(max(for_cores, size // _LONGEST_PART), _MOST_PARTS)

    def _format_parts(self, file: File, count: int) -> bytes | None:
        from lintkit.tools.excerpts.parts import cut
        from lintkit.tools.yapf.distant_effects import YapfRules

        parts = cut(file.text, count, YapfRules())
        texts = [b"".join(part.lines) for part in parts]
        answers = self._pool.ask_all(texts, dict(self.style(file.path).items), self._timeout)
        pieces = []
        for part, (outcome, answer, _) in zip(parts, answers, strict=True):
            if outcome != "ok" or (piece := part.own(answer)) is None:
                return None  # the whole file will say why, at the right line
            pieces.append(piece)
        return b"".join(pieces)

    def _format_whole(self, file: File) -> bytes:
        style = self.style(file.path)
        outcome, answer, line = self._pool.ask(file.text, dict(style.items), self._timeout)
        name = f"yapf {self.version()}"
        if outcome == "bad install":
            raise SetupError(f"{name} cannot be imported: {answer}")
        if outcome == "bad style":
            raise SetupError(f"{name} rejects the style: {answer}", style.path)
        if outcome == "bad source":
            raise Refusal(
                f"{name} cannot read this ({answer}). Correct it, choose a yapf that knows the "
                "syntax, or exclude the file.",
                line,
            )
        return bytes(answer)

    def excerpt(self, file: File, other: bytes) -> "Excerpt | None":
        from lintkit.tools.excerpts.excerpt import excerpt
        from lintkit.tools.yapf.distant_effects import YapfRules

        return excerpt(file.text, other, YapfRules()) if self._can_cut(file.path) else None

    def _can_cut(self, path: str) -> bool:
        # A list of columns makes yapf align comments across any number of statements.
        spaces = dict(self.style(path).items).get("spaces_before_comment", "0")
        return spaces.isdigit() and self.version() in EXCERPT_VERSIONS
