"""Reads a config of pre-commit or prek, in YAML or TOML, into one set of keys."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import msgspec
import yaml
from msgspec import Meta, Struct
from pre_commit.yaml import Loader
lazy import tomlkit

from lintkit.config.formats import decode
from lintkit.config.hook_file import HookFile, hook_table
from lintkit.model.stages import ALL_STAGES, GIT_HOOKS, stage_named
from lintkit.tools.hooks.file_patterns import glob_expression, searcher
from lintkit.tools.hooks.file_types import KNOWN_TAGS

Rank = Annotated[int, Meta(ge=0)]

#: The keys that bear on a run under prek, and that pre-commit would pass over.
PREK_KEYS = {"default_env", "orphan", "env", "shell", "priority", "include_deleted", "stage_fixed"}
# These bear on no verdict.
_IDLE_KEYS = {"ci", "update", "auto_update", "hide_status", "description", "log_file", "groups"}
_NOT_TEXT = {
    *("always_run", "fail_fast", "include_deleted", "orphan", "pass_filenames"),
    *("priorities", "priority", "require_serial", "stage_fixed", "verbose"),
}
_FREE_TABLES = ("env", "default_env", "priorities")


class Globs(Struct, forbid_unknown_fields=True):
    glob: str | list[str]


class Toolchain(Struct, forbid_unknown_fields=True):
    request: str = "default"
    preference: str = ""


class _Shared(Struct, kw_only=True):
    """Holds the keys that both a config and a hook can have."""

    files: str | Globs = ""
    exclude: str | Globs = "^$"
    fail_fast: bool = False
    minimum_pre_commit_version: str = "0"
    minimum_prek_version: str = ""

    def expressions(self) -> tuple[str, str]:
        """Gives `files` and `exclude` as regular expressions."""
        return _expression(self.files), _expression(self.exclude)


class _Outline(_Shared, kw_only=True):
    """Holds the keys of a hook that are needed before its repository is cloned."""

    id: str
    alias: str = ""
    stages: list[str] = []
    additional_dependencies: list[str] = []
    priority: Rank | str | None = None

    def __post_init__(self) -> None:
        self.stages = stages_named(self.stages)


class DeclaredHook(_Outline, kw_only=True):
    """Holds a hook's keys, after the config's have been laid over those of its repository."""

    name: str
    entry: str
    language: str
    args: list[str] = []
    types: tuple[str, ...] = ("file",)
    types_or: list[str] = []
    exclude_types: list[str] = []
    language_version: str | Toolchain = "default"
    always_run: bool = False
    pass_filenames: bool | Annotated[int, Meta(ge=1)] = True
    require_serial: bool = False
    verbose: bool = False
    env: dict[str, str] = {}
    shell: Literal["sh", "bash", "pwsh", "powershell", "cmd"] | None = None
    include_deleted: bool = False
    stage_fixed: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if unknown := {*self.types, *self.types_or, *self.exclude_types} - KNOWN_TAGS:
            raise ValueError(f"there is no type of file {min(unknown)!r}")


class DeclaredRepo(Struct):
    repo: str
    hooks: list[dict[str, Any]]
    rev: str = ""

    def __post_init__(self) -> None:
        if bool(self.rev) != self.is_remote:
            raise ValueError(f"{self.repo} {'takes no' if self.rev else 'needs a'} `rev`")
        msgspec.convert(self.hooks, list[_Outline])

    @property
    def is_remote(self) -> bool:
        return self.repo not in ("local", "meta", "builtin")


class DeclaredConfig(_Shared, kw_only=True):
    repos: list[DeclaredRepo]
    default_install_hook_types: list[str] = []
    default_language_version: dict[str, str | Toolchain] = {}
    default_stages: list[str] = []
    default_env: dict[str, str] = {}
    priorities: dict[str, Rank] = {}
    orphan: bool = False

    def __post_init__(self) -> None:
        self.default_stages = stages_named(self.default_stages) or list(ALL_STAGES)
        if unknown := set(self.default_install_hook_types).difference(GIT_HOOKS):
            raise ValueError(f"there is no git hook {min(unknown)!r}")

    def ranked_hooks(self) -> list[tuple[DeclaredRepo, dict[str, Any]]]:
        """Lists each hook's keys in the order of `priority`. With none, its place is its rank."""
        hooks = [(repo, keys) for repo in self.repos for keys in repo.hooks]
        ranks = [self._rank(keys.get("priority", place)) for place, (_, keys) in enumerate(hooks)]
        return [hooks[place] for place in sorted(range(len(hooks)), key=ranks.__getitem__)]

    def _rank(self, priority: int | str) -> int:
        if isinstance(priority, str) and priority not in self.priorities:
            raise ValueError(f"`priorities` does not have {priority!r}")
        return self.priorities[priority] if isinstance(priority, str) else priority


def load(file: HookFile) -> Any:
    """Parses a config. Raises whatever its parser does."""
    if not file.path.lower().endswith(".toml"):
        return load_yaml(file.content, file.path)
    # prek writes TOML 1.1, which tomllib cannot read.
    table = hook_table(file.path, tomlkit.loads(decode(file.content, file.path)).unwrap())
    return {"repos": []} if table is None else table


def load_yaml(content: bytes, path: str) -> Any:
    """Reads YAML as prek does: `entry: true` and `rev: 1.10` are text, and null is no value."""
    return _settled(yaml.load(decode(content, path), _Loader))


def inline_dependencies(script: bytes) -> tuple[str, ...]:
    """Reads the dependencies that a Python script declares in a `# /// script` block."""
    block = re.search(rb"(?m)^# /// script\r?\n((?:#.*\n)*?)# ///\r?$", script)
    table = tomlkit.loads(re.sub(rb"(?m)^# ?", b"", block[1])).unwrap() if block else {}
    return msgspec.convert(table.get("dependencies", ()), tuple[str, ...])


def stages_named(names: list[str]) -> list[str]:
    """Gives today's names of these stages."""
    stages = list(map(stage_named, names))
    if unknown := set(stages).difference(ALL_STAGES):
        raise ValueError(f"there is no stage {min(unknown)!r}")
    return stages


def unknown_keys(document: dict[str, Any]) -> Iterator[str]:
    """Names the keys of a valid config that neither runner knows, each with its place."""
    yield from _unknown(document, DeclaredConfig, "")
    for repo in document["repos"]:
        yield from _unknown(repo, DeclaredRepo, f" of {repo['repo']}")
        for hook in repo["hooks"]:
            yield from _unknown(hook, DeclaredHook, f" of the hook {hook['id']}")


def _unknown(keys: Mapping[str, object], shape: type[Struct], place: str) -> list[str]:
    known = {*shape.__struct_fields__, *_IDLE_KEYS}
    return [f"`{key}`{place}" for key in keys if key not in known and not key.startswith("x-")]


def _expression(pattern: str | Globs) -> str:
    if isinstance(pattern, Globs):
        return glob_expression([pattern.glob] if isinstance(pattern.glob, str) else pattern.glob)
    try:
        searcher(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a valid regular expression: {error}") from None
    return pattern


class _Bare(str):
    """Holds the text of a YAML value that looks like a number, a truth value or a date."""


class _Loader(Loader):  # type: ignore[misc,valid-type]
    """Leaves it to the key whether such a value is text."""


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: _Bare(node.value))


def _settled(value: object, key: str = "") -> object:
    if isinstance(value, dict):
        return {
            str(name): _settled(one, key if key in _FREE_TABLES else name)
            for name, one in value.items()
            if one is not None
        }
    if isinstance(value, list):
        return [_settled(one, key) for one in value]
    if isinstance(value, _Bare):
        return yaml.safe_load(value) if key in _NOT_TEXT else str(value)
    return value
