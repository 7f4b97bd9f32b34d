"""Carries the hooks of a pre-commit config into a draft."""

import functools
import os
import re
import shlex
from collections.abc import Iterator, Sequence

from msgspec import Struct

from lintkit.adopt.init import stock_hooks
from lintkit.adopt.init.arguments import carry_options
from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.globs import literal, translate
from lintkit.adopt.init.requirements import pinned_versions, required_versions
from lintkit.adopt.init.stock_hooks import COMMON_SUFFIXES, STOCK, TYPES, Stock
from lintkit.adopt.init.yaml_file import parse_yaml
from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.config.formats import decode
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.patterns import Patterns, Scope

FILE = ".pre-commit-config.yaml"


class _Hook(Struct):
    id: str
    entry: str = ""
    args: list[str] = []
    files: str = ""
    exclude: str = ""
    types: list[str] = []
    types_or: list[str] | None = None
    exclude_types: list[str] = []
    additional_dependencies: list[str] = []
    stages: list[str] = []


class _Repository(Struct):
    repo: str
    rev: str = ""
    hooks: list[_Hook] = []

    @property
    def name(self) -> str:
        return self.repo.rstrip("/").removesuffix(".git").rpartition("/")[2].lower()


class _Config(Struct):
    repos: list[_Repository] = []
    files: str = ""
    exclude: str = ""


def carry_pre_commit(draft: Draft, snapshot: Snapshot) -> None:
    if content := snapshot.read(FILE):
        _Importer(draft, snapshot, decode(content, FILE)).carry()


class _Importer:
    def __init__(self, draft: Draft, snapshot: Snapshot, text: str) -> None:
        self._draft = draft
        self._snapshot = snapshot
        self._text = text
        self._config = parse_yaml(text, FILE, _Config)
        self._paths = list(snapshot.files)
        self._suffixes = {"." + path.rpartition(".")[2] for path in self._paths} | COMMON_SUFFIXES

    def carry(self) -> None:
        self._draft.extend("", "exclude", self._patterns("exclude", self._config.exclude), FILE)
        unknown = []
        for repository in self._config.repos:
            for hook in repository.hooks:
                if stock := _stock_of(hook):
                    self._carry_hook(repository, hook, stock)
                elif repository.repo != "meta" and hook.id not in ("lintkit", "lintkit-fix"):
                    unknown.append(hook.id)
        if unknown:
            names = ", ".join(dict.fromkeys(unknown))
            self._leave(f"hooks that lintkit does not know, so keep them there: {names}")

    def _carry_hook(self, repository: _Repository, hook: _Hook, stock: Stock) -> None:
        tool = stock.table
        if hook.stages == ["manual"]:
            return self._leave(f"the hook {hook.id}, which runs only when asked for")
        if tool in self._draft.tables:
            return self._leave(f"a second hook for {tool} ({hook.id}); the first was carried over")
        entry = _words(hook.entry)
        if entry and entry[0] != stock.package:
            self._leave(f"whatever the command of the hook {hook.id} adds: {hook.entry}")
        words = entry[1:] + hook.args if entry[:1] == [stock.package] else hook.args
        version = self._version(repository, hook, stock)
        if stock.key:
            if version is None:
                return self._leave(f"the hook {hook.id}, because its version is not to be found")
            self._carry_command(hook, stock, stock.key, version, words)
        else:
            self._draft.tables[tool] = {}
            if version:
                self._draft.offer(tool, "version", version, FILE)
            carry_options(self._draft, tool, words, FILE)
        self._carry_paths(repository, hook, stock)
        return None

    def _version(self, repository: _Repository, hook: _Hook, stock: Stock) -> str | None:
        for version in pinned_versions(stock.package, "\n".join(hook.additional_dependencies)):
            return version
        if repository.name in stock.repositories:
            # `autoupdate --freeze` writes a commit, and the tag in a comment.
            comment = r"""['"]? *# *(?:frozen: *)?(\S+)"""
            frozen = re.search(re.escape(repository.rev) + comment, self._text)
            for tag in (repository.rev, frozen[1] if frozen else ""):
                if found := re.fullmatch(r"v?(\d+(\.\d+)+(?:(?:a|b|rc)\d+)?)", tag):
                    return found[1]
            self._leave(f"the rev of {hook.id}, which names no version: {repository.rev}")
        if stock.key:  # for yapf and clang-format, other files are read later
            for version, _ in required_versions(stock.package, self._snapshot):
                return version
        return None

    def _carry_command(
        self, hook: _Hook, stock: Stock, key: str, version: str, words: Sequence[str]
    ) -> None:
        others = [
            one for one in hook.additional_dependencies if not pinned_versions(stock.package, one)
        ]
        self._draft.offer(stock.table, "requires", [f"{stock.package}=={version}", *others], FILE)
        own = [word for word in _without_reporting(words) if word not in stock.before]
        self._draft.offer(stock.table, key, [*stock.before, *own, *stock.after], FILE)
        if stock.in_place:
            self._draft.offer(stock.table, "in-place", True, FILE)
        if "--fix" in words:
            self._leave(f"--fix of {hook.id}: lintkit reports a linter's findings, and fixes none")

    def _carry_paths(self, repository: _Repository, hook: _Hook, stock: Stock) -> None:
        exclude = self._patterns(f"exclude of {hook.id}", hook.exclude)
        self._draft.extend(stock.table, "exclude", exclude, FILE)
        suffixes = self._suffixes_of(repository, hook, stock)
        # A type stands for many suffixes. A rare one that no file has would only be noise.
        present = [suffix for suffix in suffixes if suffix in self._suffixes] or suffixes[:1]
        include = [f"*{suffix}" for suffix in present]
        if hook.files and self._config.files:
            self._leave(f"the top-level `files`, for {hook.id}, which has its own")
        if files := hook.files or self._config.files:
            untyped = repository.repo == "local" and hook.files and not (
                hook.types or hook.types_or
            )
            include = self._patterns(
                f"files of {hook.id}", files, () if untyped else present
            ) or include
        if ".py" in suffixes:
            include += [
                f"/{literal(path)}" for path in self._python_scripts if re.search(files, path)
            ]
        default = Scope(None, suffixes=CPP_SUFFIXES if stock.table == "clang-format" else (".py", ))
        chosen = set(Patterns(include).select(self._paths))
        if stock.key or files or chosen != {path for path in self._paths if path in default}:
            self._draft.extend(stock.table, "include", include, FILE)

    @functools.cached_property
    def _python_scripts(self) -> list[str]:
        """pre-commit takes an executable with no suffix for Python if its first line says so."""
        scripts = []
        for path in sorted(self._paths):
            on_disk = self._snapshot.repo.on_disk(path)
            if not os.path.splitext(path)[1] and os.access(on_disk, os.X_OK):
                with open(on_disk, "rb") as file:
                    if re.match(rb"#!.*\bpython[\d.]*\b", file.readline(200)):
                        scripts.append(path)
        return scripts

    def _suffixes_of(self, repository: _Repository, hook: _Hook, stock: Stock) -> list[str]:
        for name in (*hook.types, *(hook.types_or or ()), *hook.exclude_types):
            if name not in (*TYPES, *stock_hooks.GENERAL_TYPES):
                self._leave(f"the file type {name!r} of {hook.id}")
        takes = stock.types
        if stock.table == "clang-format" and (
            repository.name in stock.repositories or TYPES.keys() & hook.types
        ):
            takes += stock_hooks.MIRROR_TYPES
        suffixes = _suffixes(hook.types_or or ()) or _suffixes(takes)
        for name in TYPES.keys() & hook.types:
            suffixes = [suffix for suffix in suffixes if suffix in TYPES[name]]
        if ".ipynb" in self._suffixes and ("jupyter" in hook.id or stock.package == "ruff"):
            self._leave(f"notebooks, for {hook.id}")
        unwanted = (*_suffixes(hook.exclude_types), ".ipynb")
        return [suffix for suffix in suffixes if suffix not in unwanted]

    def _patterns(self, what: str, expression: str, suffixes: Sequence[str] = ()) -> list[str]:
        if not expression:
            return []
        try:
            patterns, complete = translate(expression, self._paths, suffixes)
        except re.error as error:
            raise SetupError(f"the {what} is not a regular expression: {error}", FILE) from None
        if not complete:
            part = "part of the" if patterns else "the"
            self._leave(f"{part} {what}, which is no glob: {' '.join(expression.split())}")
        return patterns

    def _leave(self, what: str) -> None:
        self._draft.leave(FILE, what)


def _stock_of(hook: _Hook) -> Stock | None:
    entry = _words(hook.entry)
    return STOCK.get("-".join(entry[:2])) or STOCK.get("".join(entry[:1])) or STOCK.get(hook.id)


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def _suffixes(types: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(suffix for name in types for suffix in TYPES.get(name, ())))


def _without_reporting(words: Sequence[str]) -> Iterator[str]:
    dropped = *stock_hooks.REPORTING_OPTIONS, *stock_hooks.REPORTING_FLAGS, ""
    rest = iter(words)
    for word in rest:
        if word in stock_hooks.REPORTING_OPTIONS:
            next(rest, None)
        elif word.partition("=")[0] not in dropped:
            yield word
