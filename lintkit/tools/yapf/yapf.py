"""yapf, run through its API in worker processes."""

import functools
import posixpath
import sys

from lintkit.attribution.align import line_map
from lintkit.attribution.languages.python import Python
from lintkit.config.settings import Config, ToolSettings
from lintkit.execution.context import Context
from lintkit.execution.packages import Package, provide_package
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File
from lintkit.model.edits import split_lines
from lintkit.model.errors import Refusal, SetupError
from lintkit.model.patterns import Scope
from lintkit.tools.formatter import Formatter
from lintkit.tools.style import Style
from lintkit.tools.yapf.excerpt import Excerpt, excerpt
from lintkit.tools.yapf.options import STYLE_FILES, YapfStyles
from lintkit.tools.yapf.pool import pool_for

#: The releases under which excerpts were compared with whole files (benchmarks/excerpts.py).
EXCERPT_VERSIONS = {"0.30.0", "0.31.0", "0.32.0", "0.33.0", "0.40.0", "0.40.1", "0.40.2", "0.43.0"}


class Yapf(Formatter):
    language = Python()
    keeps_meaning = True
    way_out = "Rewrite the statement, end it with `# yapf: disable`, or exclude the file."
    # yapf needs about 250 times a file's size in memory, and 10 s for each megabyte.
    size_limit = 4 * 2**20

    def __init__(
        self, context: Context, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        super().__init__(
            "yapf", Scope(own.include, config.exclude, own.exclude, suffixes=(".py", ))
        )
        self._context = context
        self._own = own
        self.level = own.level
        self._timeout = own.timeout or config.timeout
        self._styles = YapfStyles(snapshot, own.style, own.version)

    def setting_files(self) -> frozenset[str]:
        return frozenset({*STYLE_FILES, ".yapfignore", posixpath.basename(self._own.style or "")})

    @functools.cached_property
    def _installed(self) -> tuple[Package, str]:
        return provide_package(self._context, "yapf", self._own.version)

    def cost(self, has_base: bool) -> int:
        return 1000 if has_base else 10_000  # an excerpt, or the whole file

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

    def format(self, file: File) -> bytes:
        style = self.style(file.path)
        pool = pool_for(self._context, self._installed[0].folder)
        outcome, answer, line = pool.ask(file.text, dict(style.items), self._timeout)
        name = f"yapf {self.version()}"
        if outcome == "bad install":
            raise SetupError(f"{name} cannot be imported: {answer}")
        if outcome == "bad style":
            raise SetupError(f"{name} rejects the style: {answer}", style.path)
        if outcome == "bad source":
            raise Refusal(
                f"{name} cannot read this ({answer}). Correct it, choose a yapf that knows the "
                "syntax, or exclude the file.", line
            )
        return bytes(answer)

    def excerpt(self, file: File, other: bytes) -> Excerpt | None:
        # A list of columns makes yapf align comments across any number of statements.
        spaces = dict(self.style(file.path).items).get("spaces_before_comment", "0")
        if not spaces.isdigit() or self.version() not in EXCERPT_VERSIONS:
            return None
        lines, other_lines = split_lines(file.text), split_lines(other)
        return excerpt(lines, other_lines, line_map(lines, other_lines))
