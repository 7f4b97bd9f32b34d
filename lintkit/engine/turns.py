"""Picks the tools that should run before the others, as their writes would cost more repeats."""

from collections.abc import Sequence

from lintkit.checkout.checkout import Checkout
from lintkit.checkout.environments import is_lock_file
from lintkit.checkout.tree import Tree
from lintkit.engine.calls import Call
from lintkit.model.reach import Reach
from lintkit.tools.contract import Tool

#: Waiting for quick fixers may add this share to a run, to save running a slow tool twice.
_WORTH_WAITING = 0.02


def earlier_turns(checkout: Checkout, tree: Tree, calls: Sequence[Call]) -> list[list[Tool]]:
    """Lists groups of tools to run one after another, before all the rest."""
    tools = list(dict.fromkeys(call.tool for call in calls))
    # After a change to a lock file, any tool with the project's environment may install into it.
    installers = [tool for tool in tools if tool.world().is_redirected]
    may_install = installers and any(map(is_lock_file, checkout.differences_to(tree)))
    # One that writes without changing anything would have the others repeated on every run.
    alone = [
        tool
        for tool in tools
        if tool.name in checkout.rewriters or (may_install and tool in installers)
    ]
    return [[tool] for tool in alone] or _quick_fixers(checkout, calls)


def _quick_fixers(checkout: Checkout, calls: Sequence[Call]) -> list[list[Tool]]:
    narrow = [call for call in calls if call.tool.traits.reach < Reach.TREE]
    fixing = [call for call in narrow if call.tool.traits.edits != "none"]
    if not fixing or any(call.tool.name not in checkout.paces for call in fixing):
        return []

    def seconds(call: Call) -> float:
        return checkout.paces.get(call.tool.name, 0) * call.work

    wide = (seconds(call) for call in calls if call.tool.traits.reach >= Reach.TREE)
    is_worth_it = sum(map(seconds, fixing)) < _WORTH_WAITING * max(wide, default=0)
    return [list(dict.fromkeys(call.tool for call in fixing))] if is_worth_it else []
