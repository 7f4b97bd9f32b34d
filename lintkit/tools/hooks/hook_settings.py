"""Finds the `[pre-commit.hooks.ID]` table of a hook."""

from lintkit.config.settings import Config, HookSettings
from lintkit.tools.hooks.hook import Hook


def settings_of(name: str, hook: Hook, config: Config) -> HookSettings:
    """Gives the table for the hook's name in reports, for its alias or for its id."""
    tables = config.pre_commit.hooks if config.pre_commit else {}
    return tables.get(name) or tables.get(hook.alias) or tables.get(hook.id) or HookSettings()
