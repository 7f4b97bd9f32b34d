"""Runs yapf through its API in worker processes."""

import functools
import sys
from collections.abc import Sequence

from lintkit.checkout.tree import Tree
from lintkit.config.settings import Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File
from lintkit.model.errors import Refusal, SetupError
from lintkit.model.patterns import Scope
from lintkit.processes.context import Context
from lintkit.processes.packages import Package, provide_package
from lintkit.tools.contract import Inputs, Release, Workspace
from lintkit.tools.excerpts.excerpts import Excerpts
from lintkit.tools.formatter import Formatter, formatter_traits
from lintkit.tools.yapf.options import YapfStyles
lazy from lintkit.tools.excerpts.excerpt import Excerpt
lazy from lintkit.tools.excerpts.parts import cut
lazy from lintkit.tools.excerpts.rules import Rules
lazy from lintkit.tools.excerpts.yapf_rules import YapfRules
lazy from lintkit.tools.yapf.pool import Pool, pool_for

#: The releases under which excerpts were compared with whole files (benchmarks/excerpts.py).
EXCERPT_VERSIONS = {"0.30.0", "0.31.0", "0.32.0", "0.33.0", "0.40.0", "0.40.1", "0.40.2", "0.43.0"}
# In bytes. A shorter part gains less than the cutting costs. In a longer one, yapf slows down.
_SHORTEST_PART = 3000
_LONGEST_PART = 64_000
_MOST_PARTS = 32  # each takes a pass over the file's statements


class Yapf(Formatter):
    """Formats Python. A long file is cut into parts, which several cores format at once."""

    name = "yapf"
    seconds_per_byte = 2e-6

    def __init__(
        self, context: Context, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        super().__init__()
        self.traits = formatter_traits(
            own,
            language=".py",
            keeps_meaning=True,
            way_out="Rewrite the statement, end it with `# yapf: disable`, or exclude the file.",
            # yapf needs about 250 times a file's size in memory, and 10 s for each megabyte.
            size_limit=4 * 2**20,
        )
        self.settings = styles = YapfStyles(snapshot, own.style, own.version)
        self.scope = Scope(own.include, config.exclude, own.exclude, suffixes=(".py",))
        self.scope.ignored_by = styles.ignored_by
        self._context = context
        self._own = own
        self._timeout = own.timeout or config.timeout

    @functools.cached_property
    def _installed(self) -> tuple[Package, str]:
        return provide_package(self._context, "yapf", self._own.version)

    def release(self) -> Release:
        package, origin = self._installed
        return Release(package.version, origin)

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        # Old releases parse with the interpreter's lib2to3, and the guard with its ast.
        styles = {path: self.settings.style(path).digest for path in paths}
        return Inputs(f"{self.release().version} {sys.version}", styles)

    def plain_command(self, path: str) -> tuple[str, ...] | None:
        if self.settings.style(path).path:
            return None if self._own.style else ("yapf", "-i")
        # With no style in the repository, yapf would take one from the user's home.
        return "yapf", "-i", f"--style={self._own.style or 'pep8'}"

    def plain_program(self) -> str | None:
        needs_lib2to3 = tuple(map(int, self.release().version.split(".")[:2])) < (0, 40)
        return None if needs_lib2to3 else self._installed[0].program("yapf")

    @property
    def _pool(self) -> Pool:
        return pool_for(self._context, self._installed[0].folder)

    def format(self, file: File) -> bytes:
        count = self.part_count(len(file.text)) if self._context.takes_shortcuts else 1
        in_parts = count > 1 and self._can_cut(file.path) and self._format_parts(file, count)
        return in_parts or self._format_whole(file)

    def part_count(self, size: int) -> int:
        """Gives one part for each idle core, and more for a very long file."""
        for_cores = min(self._pool.idle_cores(), size // _SHORTEST_PART)
        return min(max(for_cores, size // _LONGEST_PART), _MOST_PARTS)

    def _format_parts(self, file: File, count: int) -> bytes | None:
        parts = cut(file.text, count, YapfRules())
        texts = [b"".join(part.lines) for part in parts]
        answers = self._pool.ask_all(
            texts, dict(self.settings.style(file.path).items), self._timeout
        )
        pieces = []
        for part, (outcome, answer, _) in zip(parts, answers, strict=True):
            if outcome != "ok" or (piece := part.own(answer)) is None:
                return None  # the whole file will say why, at the right line
            pieces.append(piece)
        return b"".join(pieces)

    def _format_whole(self, file: File) -> bytes:
        style = self.settings.style(file.path)
        outcome, answer, line = self._pool.ask(file.text, dict(style.items), self._timeout)
        name = f"yapf {self.release().version}"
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

    def excerpts(self, paths: Sequence[str]) -> Excerpts:
        return _YapfExcerpts(self, list(filter(self._can_cut, paths)))

    def _can_cut(self, path: str) -> bool:
        # A list of columns makes yapf align comments across any number of statements.
        spaces = dict(self.settings.style(path).items).get("spaces_before_comment", "0")
        return spaces.isdigit() and self.release().version in EXCERPT_VERSIONS


class _YapfExcerpts(Excerpts):
    gives_edits = True

    def __init__(self, yapf: Yapf, paths: Sequence[str]) -> None:
        self._yapf = yapf
        self.paths = paths

    def rules(self) -> Rules:
        return YapfRules()

    def is_clean(self, workspace: Workspace, file: File, part: Excerpt | None) -> bool:
        if part is None:
            return self._yapf.formatted(file) == file.text
        return part.is_clean(self._yapf.formatted(File(file.path, b"".join(part.lines))))
