"""Makes the result's fixes, and a finding of each edit, from the files that tools rewrote."""

import collections
import contextlib
from collections.abc import Mapping, Sequence

from lintkit.checkout.tree import Tree
from lintkit.engine.findings import findings_of_fix
from lintkit.engine.result import Fix, Result
from lintkit.engine.settle import Settler
from lintkit.model.errors import Refusal
from lintkit.model.findings import Failure, Finding
from lintkit.tools.contract import Calls, Output, Tool


class Rewrites:
    """Gives each file that a tool rewrites or creates its one fix."""

    def __init__(self, settler: Settler, tree: Tree, tools: Sequence[Tool], result: Result) -> None:
        """`tools` are all those of the run, also the ones that were given no file."""
        self._settler = settler
        self._tree = tree
        self._tools = tools
        self._result = result

    def add(
        self, rewriters: Mapping[str, list[Tool]], found: Mapping[Tool, Output], fix_its: Calls
    ) -> None:
        """Adds the fixes to the result. `fix_its` has the files that are fixed all or none."""
        result = self._result
        texts = {path: tools for path, tools in rewriters.items() if is_text(self._tree, path)}
        for path, outcome in self._settler.settle(texts).items():
            self._keep(path, outcome)
        for path in sorted(rewriters.keys() - texts.keys()):
            tool = rewriters[path][0]
            if self._tree.entry(path):
                message = f"{tool.name} rewrites this file, which is not text. Run it yourself."
                result.findings.append(Finding(tool.name, path, 1, 1, message, tool.traits.level))
            elif self._wants(tool, path, found[tool]):
                text = found[tool].rewritten[path]
                if new := self._settler.creation(tool, path, text, self._tools):
                    self._keep(path, new)
        for paths in fix_its.values():
            if not result.fixes.keys() >= set(paths):  # the rest of a rename would not compile
                result.fixes = {
                    path: fix for path, fix in result.fixes.items() if path not in paths
                }
        result.fixes = dict(sorted(result.fixes.items()))
        self._report()

    def _wants(self, tool: Tool, path: str, output: Output) -> bool:
        """Tells whether a new file may be made. Half of a generator's work would be wrong."""
        result = self._result
        if any(one.path != path and one.path in output.rewritten for one in result.failures):
            return False
        authors = (names for fix in result.fixes.values() for names in fix.authors)
        return path not in output.by_products or any(tool.name in names for names in authors)

    def _keep(self, path: str, outcome: Fix | Failure) -> None:
        if isinstance(outcome, Fix):
            self._result.fixes[path] = outcome
        else:
            self._result.failures.append(outcome)

    def _report(self) -> None:
        result, said = self._result, collections.defaultdict(list)
        tools = {tool.name: tool for tool in self._tools}
        for finding in result.findings:
            said[finding.path].append(finding)
        for path, fix in result.fixes.items():
            result.findings += findings_of_fix(path, fix, tools, said[path])
            if fix.takes_in_old:
                result.notes.append(
                    f"{path}: your fix is not safe alone, so it takes in old problems too."
                )


def is_text(tree: Tree, path: str) -> bool:
    """Tells whether `tree` has a text file at `path`, which is all that a fix can edit."""
    with contextlib.suppress(Refusal):
        return tree.is_file(path) and tree.text(path) is not None
    return False
