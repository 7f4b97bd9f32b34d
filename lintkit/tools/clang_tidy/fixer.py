"""Offers the fix-its that came with clang-tidy's new warnings, without running it again."""

from collections.abc import Callable, Sequence

from lintkit.checkout.tree import Tree
from lintkit.model.findings import Message
from lintkit.model.reach import Reach
from lintkit.tools.contract import FixIts, Inputs, Output, Tool, Traits, Workspace

type Mend = Callable[[Tree, Sequence[Message], Callable[[str], bool]], dict[str, bytes]]


class Fixer(FixIts):
    """Rewrites the texts that were judged, and leaves any other text as it is."""

    def __init__(self, linter: Tool, mend: Mend) -> None:
        self.name = linter.name
        self.scope = linter.scope
        self.traits = Traits(reach=Reach.TREE, forgives="nothing", level=linter.traits.level)
        self._mend = mend
        self._texts: dict[tuple[str, bytes], bytes] = {}

    def choose(
        self, tree: Tree, messages: Sequence[Message], may_edit: Callable[[str], bool]
    ) -> list[str]:
        fixed = self._mend(tree, messages, may_edit)
        self._texts = {(path, tree.content(path)): text for path, text in fixed.items()}
        return sorted(fixed)

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        return Inputs("fix-its", last=False)

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        asked = ((path, workspace.tree.content(path)) for path in paths)
        return Output({key[0]: self._texts[key] for key in asked if key in self._texts})
