"""The real formatters, without a command line around them."""

import atexit
import functools

from lintkit.config.settings import Config, ToolSettings
from lintkit.engine.findings import findings_of_fix
from lintkit.engine.passes import Passes
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File
from lintkit.model.edits import apply, edits_of, split_lines
from lintkit.model.errors import Refusal
from lintkit.processes.context import Context
from lintkit.tools.clang_format.clang_format import ClangFormat
from lintkit.tools.yapf.yapf import Yapf


@functools.cache
def shared_context():
    """One for all tests of a process, so that they share warm workers."""
    context = Context()
    atexit.register(context.close)
    return context


class WholeFileYapf(Yapf):
    """The reference that excerpts are compared with."""

    def excerpts(self, paths):
        return None

    def part_count(self, size):
        return 1


class FinelyCutYapf(Yapf):
    """It cuts even a short file, and does so whatever the number of cores."""

    was_cut = False  # the last file

    def part_count(self, size):
        self.was_cut = True
        return min(size // 400, 8)

    def _format_whole(self, file):
        self.was_cut = False
        return super()._format_whole(file)


class Bench:
    """One formatter, in one style, on texts at one path."""

    def __init__(self, kind, folder, **settings):
        self.repo = Repository(str(folder))
        self.tool = kind(shared_context(), ToolSettings(**settings), Config(), Snapshot(self.repo))
        self.path = "a.cc" if kind is ClangFormat else "a.py"

    def format(self, text):
        return self.tool.format(File(self.path, text))

    def attempt(self, text):
        """The formatted text, or the refusal."""
        try:
            return self.format(text)
        except Refusal as refusal:
            return str(refusal), refusal.line

    def clean(self, text):
        """`text`, formatted until it no longer changes."""
        for _ in range(10):
            text, before = self.format(text), text
            if text == before:
                return text
        raise Refusal("no stable format")

    def excerpt(self, text, base):
        """The part of `text` that the formatter is given, or None if it gets all."""
        excerpts = self.tool.excerpts([self.path])
        return excerpts.cut(text, base) if excerpts and excerpts.paths else None

    def findings(self, text, *bases):
        tool, earlier = self.tool, [File(self.path, base) for base in bases]
        excerpts = tool.excerpts([self.path]) if len(bases) == 1 else None
        excerpts = excerpts if excerpts and excerpts.paths else None
        asking = Passes(File(self.path, text), [tool], earlier, excerpts).fix()
        try:
            request = next(asking)
            while True:
                try:
                    answer = self.format(request.text)
                except Refusal as refusal:
                    request = asking.throw(refusal)
                else:
                    request = asking.send(answer)
        except StopIteration as end:
            return tuple(findings_of_fix(self.path, end.value, {tool.name: tool}, []))

    def fixed(self, text, *bases):
        return apply(split_lines(text), edits_of(self.findings(text, *bases)))

    def outcome(self, text, base):
        """The findings, or the refusal."""
        try:
            return self.findings(text, base)
        except Refusal as refusal:
            return str(refusal), refusal.line
