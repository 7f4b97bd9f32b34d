"""Loads every config of pre-commit or prek that a snapshot has."""

from collections.abc import Iterable

from lintkit.config.hook_file import HookFile, hook_files
from lintkit.config.settings import Config
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.hook_files import HOOK_FILE
from lintkit.model.stages import ALL_STAGES
from lintkit.processes.context import Context
from lintkit.tools.hooks.hook import Hook, HookConfig
from lintkit.tools.hooks.store import describe


def hook_configs(context: Context, config: Config, snapshot: Snapshot) -> list[HookConfig]:
    """Lists them in the order in which they run. A broken one has one hook, with the error."""
    skip = config.pre_commit.skip if config.pre_commit else ()
    configs = []
    for file in hook_files(snapshot, config):
        try:
            configs.append(describe(context, snapshot.repo.root, file, skip))
        except SetupError as error:
            configs.append(_broken(file, str(error), skip))
    if configs:
        return configs
    chosen = config.pre_commit and config.pre_commit.file
    advice = "" if chosen else " Restore it, or remove [pre-commit]."
    return [_broken(HookFile(chosen or HOOK_FILE, "", b""), f"there is no such file.{advice}", ())]


def all_hooks(configs: Iterable[HookConfig]) -> list[Hook]:
    """Lists the hooks of these configs, in the order in which they run."""
    return [hook for config in configs for hook in config.hooks]


def require_loaded(hooks: Iterable[Hook]) -> None:
    """Raises the error of the first hook that has one."""
    for hook in hooks:
        if hook.error:
            start = f"the hook {hook.label}: " if hook.repo else ""
            raise SetupError(start + hook.error, hook.config_path)


def require_valid(configs: Iterable[HookConfig]) -> None:
    """Raises the error of the first config that is at fault as a whole."""
    require_loaded(hook for hook in all_hooks(configs) if not hook.repo)


def _broken(file: HookFile, error: str, skip: Iterable[str]) -> HookConfig:
    hook = Hook(
        "pre-commit", "", "", "", ALL_STAGES, error, file.path, file.folder, always_run=True
    )
    hooks = (hook,) if hook.selectors.isdisjoint(skip) else ()
    return HookConfig(hooks, path=file.path, folder=file.folder)
