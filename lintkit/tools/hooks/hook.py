"""What pre-commit says about a config's hooks, as plain data."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

from msgspec import Struct


class Runtime(Struct, frozen=True):
    """What pre-commit installs. Hooks that have an equal one share an environment."""

    language: str
    version: str
    #: The clone of the hook's repository, in pre-commit's store.
    prefix: str
    dependencies: tuple[str, ...]


class Hook(Struct, frozen=True):
    """One hook, with its repository's defaults filled in."""

    id: str
    alias: str
    #: The URL of its repository, or `local` or `meta`.
    repo: str
    rev: str
    stages: tuple[str, ...]
    #: pre-commit's reason, if it cannot load the hook. The fields below then say nothing.
    error: str | None = None
    name: str = ""
    language: str = ""
    entry: str = ""
    args: tuple[str, ...] = ()
    #: What to run in the root of a checkout, less the names of the files.
    command: tuple[str, ...] = ()
    #: Its repository's folder in pre-commit's store, if it has one.
    clone: str | None = None
    runtime: Runtime | None = None
    files: str = ""
    exclude: str = "^$"
    types: frozenset[str] = frozenset()
    types_or: frozenset[str] = frozenset()
    exclude_types: frozenset[str] = frozenset()
    always_run: bool = False
    pass_filenames: bool = True
    require_serial: bool = False

    @property
    def release(self) -> tuple[str, ...]:
        """What picks the code that it runs."""
        runtime = (self.runtime.version, *self.runtime.dependencies) if self.runtime else ()
        return self.repo, self.rev, *runtime


class HookConfig(Struct, frozen=True):
    """A whole `.pre-commit-config.yaml`."""

    hooks: tuple[Hook, ...]
    files: str
    exclude: str


class Part(Struct, frozen=True):
    """Part of a variable's value: what the variable `name` held, if it was set, or else `text`."""

    text: str
    name: str = ""


class Environment(Struct, frozen=True):
    """A runtime, once it is installed."""

    folder: str
    #: The variables that activate it. One with no parts is unset.
    variables: dict[str, tuple[Part, ...]]

    @classmethod
    def activated_by(cls, folder: str, patches: Iterable[tuple[str, Any]]) -> Self:
        """Reads pre-commit's changes to variables: each is text, a tuple of parts, or UNSET."""

        def parts(patch: Any) -> tuple[Part, ...]:
            if not isinstance(patch, tuple):
                return (Part(patch),) if isinstance(patch, str) else ()
            return tuple(
                Part(one) if isinstance(one, str) else Part(one.default, one.name) for one in patch
            )

        return cls(folder, {variable: parts(patch) for variable, patch in patches})

    def activation(self, environ: Mapping[str, str]) -> dict[str, str]:
        """What to lay over `environ`. An empty value stands for none."""
        return {
            name: "".join(environ.get(part.name, part.text) for part in parts)
            for name, parts in self.variables.items()
            if parts or name in environ
        }


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)
