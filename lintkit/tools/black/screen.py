"""Tells from excerpts which changed files black need not be run on."""

import itertools
from collections.abc import Iterator, Sequence

from lintkit.checkout.tree import Tree
from lintkit.git.snapshot import Snapshot
from lintkit.model.edits import split_lines
from lintkit.tools.black.distant_effects import BlackRules
from lintkit.tools.command.command import CommandTool
from lintkit.tools.contract import Output, Tool, Workspace
from lintkit.tools.excerpts.excerpt import Excerpt, excerpt
from lintkit.tools.excerpts.source import is_filler

# black prints an excluded file as it is, which would pass for a verdict. Its safety checks are
# left to the run whose output is used.
_ON_STANDARD_INPUT = ("--force-exclude=(?!)", "--fast", "--quiet")


class Screen(Tool):
    """Skips each file in which the change may have brought a difference, for black to judge."""

    needs_checkout = True
    keeps_to_its_files = True

    def __init__(self, black: CommandTool, base: Snapshot) -> None:
        """`base` has the same settings for the files that this is given."""
        super().__init__(black.name, black.scope)
        self._black = black
        self._base = base

    def covers(self, path: str) -> bool:
        return not path.endswith((".pyi", ".ipynb"))

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        [path] = paths
        return Output(skipped=[] if self._is_clean(workspace, path) else [path])

    def _is_clean(self, workspace: Workspace, path: str) -> bool:
        text = workspace.tree.content(path)
        base = self._base.text(path) if path in self._base.files else None
        if base and (part := excerpt(text, base, BlackRules())):
            formatted = self._format(workspace, path, _spaced(part, text))
            return formatted is not None and part.is_clean(formatted)
        return self._format(workspace, path, text) == text

    def _format(self, workspace: Workspace, path: str, text: bytes) -> bytes | None:
        assert workspace.checkout
        words = [*self._black.program.command[:-1], *_ON_STANDARD_INPUT]
        done = self._black.call(
            workspace.checkout, [*words, f"--stdin-filename={path}", "-"], (), text
        )
        return None if done.status else done.stdout

    def cache_key(self, path: str) -> str:
        return f"excerpt {self._base.files.get(path)} {self._black.cache_key(path)}"

    def inputs(self, tree: Tree) -> str:
        return self._black.inputs(tree)

    def extras(self) -> list[str]:
        return self._black.extras()

    def duration(self, files: int) -> float:
        return self._black.duration(files)

    def setting_files(self) -> frozenset[str]:
        return self._black.setting_files()

    def setting_paths(self) -> list[str]:
        return self._black.setting_paths()

    def settings(self, path: str) -> object:
        return self._black.settings(path)

    def settings_origin(self, path: str) -> str:
        return self._black.settings_origin(path)

    def version(self) -> str:
        return self._black.version()

    def origin(self) -> str:
        return self._black.origin()


def _spaced(part: Excerpt, text: bytes) -> bytes:
    """With the file's blank lines around each stand-in. black formats twice what it changes."""
    lines = split_lines(text)
    origins = [-1, *part.origins, len(lines)]
    spaced = []
    for line, before, origin, after in zip(
        part.lines, origins, origins[1:], origins[2:], strict=False
    ):
        if origin is None and before is not None and after is not None:
            gap = lines[before + 1 : after]
            code_end = len(gap) - len(list(itertools.takewhile(is_filler, reversed(gap))))
            spaced += [*_blank_start(gap), line, *_blank_start(gap[code_end:])]
        else:
            spaced.append(line)
    return b"".join(spaced)


def _blank_start(lines: list[bytes]) -> Iterator[bytes]:
    return itertools.takewhile(bytes.isspace, lines)
