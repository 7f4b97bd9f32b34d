"""Holds the hooks of a config of pre-commit or prek, as plain data."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

from msgspec import Struct

from lintkit.model.hook_files import HOOK_FILE
from lintkit.model.paths import folders_above

#: In a command, this and a suffix stand for a file that holds the hook's `entry`.
SCRIPT_FILE = "{entry}"
HOW_TO_SKIP = "To go on without a hook, name it in SKIP, or in `skip` under [pre-commit]."


class Runtime(Struct, frozen=True):
    """Says what is installed for a hook. Hooks that have an equal one share an environment."""

    language: str
    version: str
    #: The clone of the hook's repository, in pre-commit's store.
    prefix: str
    dependencies: tuple[str, ...]


class Call(Struct, frozen=True):
    """Holds what pre-commit needs to run a hook whose language builds its own command."""

    runtime: Runtime
    entry: str
    args: list[str]
    is_local: bool


class Hook(Struct, frozen=True):
    """Holds one hook, with its repository's defaults filled in."""

    id: str
    alias: str
    #: The URL of its repository, or `local`, `meta` or `builtin`.
    repo: str
    rev: str
    stages: tuple[str, ...]
    #: Why it cannot be loaded, if so. Of the fields below, only the next two then say anything.
    error: str | None = None
    #: The config that declares it.
    config_path: str = HOOK_FILE
    #: Where it runs, and so what its filters and the names that it is given start from.
    folder: str = ""
    name: str = ""
    language: str = ""
    entry: str = ""
    args: tuple[str, ...] = ()
    #: What to run in that folder of a checkout, less the names of the files.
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
    #: The most files that one call is given. 0 sets no limit.
    most_files: int = 0
    env: tuple[tuple[str, str], ...] = ()
    include_deleted: bool = False
    stage_fixed: bool = False
    #: It, or its config, has something that only prek understands.
    needs_prek: bool = False
    #: For a hook that prek itself must run, a config with only this hook.
    prek_config: str = ""

    @property
    def release(self) -> tuple[str, ...]:
        """Gives what picks the code that it runs."""
        runtime = (self.runtime.version, *self.runtime.dependencies) if self.runtime else ()
        script = (self.entry,) if any(SCRIPT_FILE in word for word in self.command) else ()
        own = filter(None, (self.prek_config, *map("=".join, self.env)))
        return self.repo, self.rev, *runtime, *script, *own

    @property
    def is_for_pushes(self) -> bool:
        """Tells whether it runs at a push and not at a commit, and so may judge the commits."""
        return "pre-push" in self.stages and "pre-commit" not in self.stages

    @property
    def program_path(self) -> str:
        """Gives the path from the root that its first word would be, if that names a script."""
        return posixpath.normpath(posixpath.join(self.folder, "".join(self.command[:1])))

    @property
    def label(self) -> str:
        """Gives its name in a report: its alias or id, after its folder if that is not the root."""
        return f"{self.folder}:" * bool(self.folder) + (self.alias or self.id)

    @property
    def selectors(self) -> set[str]:
        """Gives the words that choose it, as in prek: `ID`, `FOLDER:ID` and `FOLDER/`."""
        starts = "", ":", f"{self.folder or '.'}:"
        names = {start + name for start in starts for name in (self.id, self.alias) if name}
        return names | {f"{folder or '.'}/" for folder in folders_above(self.folder)}


class HookConfig(Struct, frozen=True):
    """Holds one config, with its hooks in the order in which they run."""

    hooks: tuple[Hook, ...]
    files: str = ""
    exclude: str = "^$"
    path: str = HOOK_FILE
    folder: str = ""
    #: The configs above it are not given the files of its folder.
    orphan: bool = False
    #: Its `default_install_hook_types`.
    git_hooks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Part(Struct, frozen=True):
    """Holds part of a value: the variable `name` if that is set, or else `text`."""

    text: str
    name: str = ""


class Environment(Struct, frozen=True):
    """Describes a runtime that has been installed."""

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
        """Gives what to lay over `environ`. An empty value stands for none."""
        return {
            name: "".join(environ.get(part.name, part.text) for part in parts)
            for name, parts in self.variables.items()
            if parts or name in environ
        }


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)
