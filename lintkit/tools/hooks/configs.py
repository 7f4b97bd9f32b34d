"""Loads every config of pre-commit or prek that a snapshot has."""

import posixpath
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lintkit.config.hook_file import HookFile, hook_files
from lintkit.config.settings import Config
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.hook_files import HOOK_FILE, HOOK_FILE_NAMES, MANIFEST_TABLES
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
            configs.append(_load(context, snapshot, file, skip))
        except SetupError as error:
            configs.append(_broken(file, str(error), skip))
    chosen = config.pre_commit and config.pre_commit.file
    if configs:
        return configs if chosen else [_with_rivals(one, snapshot) for one in configs]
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


def _load(context: Context, snapshot: Snapshot, file: HookFile, skip: Sequence[str]) -> HookConfig:
    config = describe(context, snapshot.repo.root, file, skip, {})
    if scripts := _scripts_with_dependencies(config, snapshot):
        config = describe(context, snapshot.repo.root, file, skip, scripts)
    return config


def _with_rivals(config: HookConfig, snapshot: Snapshot) -> HookConfig:
    """Adds a warning for each other config in the same folder."""
    names = (name for name in HOOK_FILE_NAMES if name not in MANIFEST_TABLES)
    beside = [posixpath.join(config.folder, name) for name in names]
    unused = [path for path in beside if path in snapshot.files and path != config.path]
    warnings = (f"{path} is not used: prek reads {config.path} in its place." for path in unused)
    return replace(config, warnings=(*config.warnings, *warnings))


def _scripts_with_dependencies(config: HookConfig, snapshot: Snapshot) -> dict[str, bytes]:
    """Reads the scripts of local Python hooks that declare their own dependencies."""
    paths = [hook.program_path for hook in config.hooks if hook.language == "python"]
    texts = {path: snapshot.read(path) or b"" for path in paths if path in snapshot.files}
    return {path: text for path, text in texts.items() if b"# /// script" in text}


def _broken(file: HookFile, error: str, skip: Iterable[str]) -> HookConfig:
    hook = Hook(
        "pre-commit", "", "", "", ALL_STAGES, error, file.path, file.folder, always_run=True
    )
    hooks = (hook,) if hook.selectors.isdisjoint(skip) else ()
    return HookConfig(hooks, path=file.path, folder=file.folder)
