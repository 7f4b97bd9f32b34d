"""Makes a tool of each hook that a run should have."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from lintkit.config.hook_file import HOOK_FILE, read_hook_file
from lintkit.config.settings import BUILT_IN_RULES, Config
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.tools.contract import Tool
from lintkit.tools.hooks.built_in import built_in
from lintkit.tools.hooks.file_types import FileTypes, HookScope
from lintkit.tools.hooks.hook import Hook, HookConfig
from lintkit.tools.hooks.hook_tool import BrokenHook, FailHook, HookTool, PygrepHook
from lintkit.tools.hooks.stock_hook import StockHook
from lintkit.tools.hooks.store import describe

_EVERY_STAGE = ("pre-commit", "pre-push", "manual")


def hook_config(context: Context, config: Config, snapshot: Snapshot) -> HookConfig:
    """Raises `SetupError` if the file as a whole is at fault."""
    content = read_hook_file(snapshot)
    if content is None:
        raise SetupError("there is no such file. Restore it, or remove [pre-commit].", HOOK_FILE)
    skip = config.pre_commit.skip if config.pre_commit else ()
    return describe(context, snapshot.repo.root, content, skip)


def hook_tools(
    context: Context,
    config: Config,
    snapshot: Snapshot,
    stages: Sequence[str],
    only: Collection[str],
) -> Iterator[Tool]:
    try:
        described = hook_config(context, config, snapshot)
    except SetupError as error:
        whole = Hook("pre-commit", "", "", "", _EVERY_STAGE, str(error), always_run=True)
        described = HookConfig((whole,), "", "^$")
    types = FileTypes(snapshot)
    skipped = {name.strip() for name in context.environ.get("SKIP", "").split(",")}
    taken = {*config.tables(), *config.rules, *BUILT_IN_RULES}
    for hook in described.hooks:
        name = _free_name(hook.alias or hook.id, taken)
        taken.add(name)
        names = {name, hook.id, hook.alias} - {""}
        wanted = _EVERY_STAGE if names.intersection(only) else stages
        if set(wanted).intersection(hook.stages) and names.isdisjoint(skipped):
            scope = HookScope(hook, described, types, config.exclude)
            parts = context, name, hook, scope, config, snapshot
            tool = built_in(*parts) or _kind(hook)(*parts)
            tool.aliases = tuple(names - {name})
            yield tool


def _free_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one not in taken)


def _kind(hook: Hook) -> type[HookTool]:
    special = BrokenHook, FailHook, PygrepHook, StockHook
    return next((kind for kind in special if kind.takes(hook)), HookTool)
