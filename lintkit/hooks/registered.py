"""Switches off and on the hooks that prek registers in git's config, as git 2.54 allows."""

import re

from lintkit.git.repository import Repository

_PREFIX = "prek-managed-"
#: Lists the git hooks whose registration lintkit switched off.
_REPLACED = "lintkit.replaced"
# What prek is given when it runs the usual configs, and nothing else.
_PLAIN_CALL = r"hook-impl( --hook-type=\S+| --skip-on-missing-config)* --$"


def registered_with_prek(repo: Repository) -> list[str]:
    """Lists the git hooks for which git's config has prek run the usual configs."""
    listed = repo.ask("config", "-z", "--get-regexp", rf"^hook\.{_PREFIX}") or ""
    values = dict(entry.partition("\n")[::2] for entry in listed.split("\0"))
    names = [
        key.split(".")[1].removeprefix(_PREFIX)
        for key, command in values.items()
        if key.endswith(".command") and re.search(_PLAIN_CALL, command)
    ]
    return [name for name in names if values.get(_switch(name)) != "false"]


def switch_off(repo: Repository, name: str) -> None:
    """Keeps git from starting prek for this git hook, in this repository."""
    repo.git("config", "--local", "--replace-all", _REPLACED, name, f"^{name}$")
    repo.git("config", "--local", _switch(name), "false")


def switch_on(repo: Repository, name: str) -> bool:
    """Undoes `switch_off`, and tells whether there was anything to undo."""
    if repo.ask("config", "--local", "--unset-all", _REPLACED, f"^{name}$") is None:
        return False
    repo.ask("config", "--local", "--unset", _switch(name))
    return True


def _switch(name: str) -> str:
    return f"hook.{_PREFIX}{name}.enabled"
