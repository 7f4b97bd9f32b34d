"""Makes a tool of each hook that a run should have."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from lintkit.config.settings import BUILT_IN_RULES, BUILT_IN_TOOLS, Config
from lintkit.git.index import Index
from lintkit.git.snapshot import Snapshot
from lintkit.processes.context import Context
from lintkit.tools.contract import Tool
from lintkit.tools.hooks.configs import hook_configs
from lintkit.tools.hooks.file_types import FileTypes, HookScope
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.hook_tool import BrokenHook, FailHook, HookTool, PygrepHook
from lintkit.tools.hooks.prek_hook import PrekHook
from lintkit.tools.hooks.stock_hook import StockHook
lazy from lintkit.tools.hooks.built_in import built_in

_EVERY_STAGE = ("pre-commit", "pre-push", "manual")


def hook_tools(
    context: Context,
    config: Config,
    snapshot: Snapshot,
    stages: Sequence[str],
    only: Collection[str],
) -> Iterator[Tool]:
    """Gives the hooks of `stages`, and those that `only` names, in the order in which they run."""
    configs = hook_configs(context, config, snapshot)
    orphans = [one.folder for one in configs if one.orphan]
    types = FileTypes(snapshot)
    taken = {*config.tables(), *config.rules, *BUILT_IN_RULES}
    for described, hook in ((one, hook) for one in configs for hook in one.hooks):
        name = _free_name(hook.label, taken)
        taken.add(name)
        names = {name, *hook.selectors}
        wanted = _EVERY_STAGE if names.intersection(only) else stages
        if set(wanted).intersection(hook.stages):
            hook = _for_snapshot(hook, snapshot)
            scope = HookScope(hook, described, types, config.exclude, orphans)
            parts = context, name, hook, scope, config, snapshot
            tool = None
            if "".join(hook.command[:1]) in BUILT_IN_TOOLS:
                tool = built_in(*parts)
            tool = tool or _kind(hook)(*parts)
            tool.aliases = tuple(names - {name})
            tool.notes = described.warnings
            yield tool


def _for_snapshot(hook: Hook, snapshot: Snapshot) -> Hook:
    """Leaves a guard of commits nothing to do, unless it is a commit that is judged."""
    is_guard = hook.command[:1] == ("no-commit-to-branch",) and "pre-commit" in hook.stages
    if is_guard and not isinstance(snapshot, Index):
        return replace(hook, always_run=False, files="^$")
    return hook


def _free_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one not in taken)


def _kind(hook: Hook) -> type[HookTool]:
    special = BrokenHook, PrekHook, FailHook, PygrepHook, StockHook
    return next((kind for kind in special if kind.takes(hook)), HookTool)
