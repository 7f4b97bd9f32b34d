"""Turns a parsed table into settings, or into one message that names the key at fault."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
lazy import difflib

import msgspec
from msgspec import inspect
lazy import regex

from lintkit.config.preset_names import FORMATTER_PRESETS, HOOK_PRESET_NAMES, PRESET_NAMES
from lintkit.config.settings import (
    BUILT_IN_RULES,
    BUILT_IN_TOOLS,
    AnyRule,
    CallRule,
    Config,
    HookSettings,
    PatternRule,
    ToolSettings,
)
from lintkit.model.errors import SetupError

_KEYS_OF = {
    "yapf": {"version", "style"},
    "clang-format": {"version", "style", "executable"},
}
_COMMAND_KEYS = {
    "requires",
    "format",
    "in-place",
    "lint",
    "fix",
    "pattern",
    "exit-codes",
    "scope",
    "config-files",
    "reads",
}
_OUTSIDE = re.compile(r"^/|^\w:|(^|/)\.\.(/|$)")
_NO_FILE = re.compile(r"[*?]|/$|(^|/)\.\.(/|$)")
_COMMON_KEYS = {"enabled", "include", "exclude", "level", "timeout", "old-problems"}


def validated(table: dict[str, Any], path: str) -> Config:
    try:
        config = msgspec.convert(table, Config)
    except msgspec.ValidationError as error:
        raise SetupError(_fault(table, inspect.type_info(Config), "") or str(error), path) from None
    for name, tool in config.tools.items():
        if fault := _tool_fault(name, tool, table["tools"][name]):
            raise SetupError(fault, path)
    for name, hook in (config.pre_commit.hooks if config.pre_commit else {}).items():
        if fault := _hook_fault(hook):
            raise SetupError(f"pre-commit.hooks.{name}.{fault}", path)
    for name, rule in config.rules.items():
        if fault := _rule_fault(name, rule):
            raise SetupError(fault, path)
    names = [*BUILT_IN_RULES, *{*BUILT_IN_TOOLS, *config.tools}, *config.rules]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SetupError(f"two checks are named {twice[0]!r}. Rename yours.", path)
    return config


def suggestion(word: str, known: Iterable[str]) -> str:
    """Makes a sentence that names the nearest known word."""
    return f"Did you mean {difflib.get_close_matches(word.lower(), list(known), 1, 0)[0]!r}?"


def _tool_fault(name: str, tool: ToolSettings, keys: Iterable[str]) -> str | None:
    known = (*BUILT_IN_TOOLS, *PRESET_NAMES)
    has_command = bool(tool.format or tool.lint)
    if tool.enabled and ((tool.format and tool.lint) or not (has_command or name in known)):
        hint = "" if tool.format else f" {suggestion(name, known)}"
        return f"tools.{name} is not built in, so it needs either `format` or `lint`.{hint}"
    allowed = _COMMON_KEYS | _KEYS_OF.get(name, _COMMAND_KEYS)
    if name in PRESET_NAMES:
        allowed |= {"version"} if has_command else {"version", "args"}
    if name in FORMATTER_PRESETS and not has_command:
        allowed -= {"fix"}
    if "version" in allowed:
        allowed |= {"version-from"}
    if name == "clang-tidy" and not has_command:
        allowed = allowed - {"scope"} | {"build", "database-only"}
    if others := set(keys) - allowed:
        return f"tools.{name} takes no `{min(others)}`. It takes: {', '.join(sorted(allowed))}."
    if name not in known and tool.enabled and tool.include is None:
        return f'tools.{name} needs `include`, such as ["*.py"].'
    if has_command and any(map(_fixes_through_a_database, (tool.lint, tool.format, tool.fix))):
        return (
            f"tools.{name} runs clang-tidy with --fix and -p, which would write your headers "
            "during a check. Use [tools.clang-tidy] with no command: it offers the same fixes."
        )
    if fault := _command_fault(tool):
        return f"tools.{name}.{fault}"
    for file in tool.config_files:
        if _NO_FILE.search(file):
            return (
                f"tools.{name}.config-files takes names and paths of files in the repository, "
                f'not "{file}". Patterns go in `reads`.'
            )
    if tool.version and tool.version_from:
        return f"tools.{name} takes `version` or `version-from`, but not both."
    if tool.version_from and (
        _NO_FILE.search(tool.version_from) or _OUTSIDE.search(tool.version_from)
    ):
        return f"tools.{name}.version-from takes the path of one file, from the repository's root."
    if tool.version and not re.fullmatch(r"\d+(\.\d+)*", tool.version):
        return f'tools.{name}.version must be numbers and dots, not "{tool.version}".'
    return None


def _fixes_through_a_database(command: Sequence[str] | None) -> bool:
    """Tells whether clang-tidy is told to fix the files that a compile database names in full."""
    line = " ".join(command or ())
    return all(re.search(part, line) for part in (r"\bclang-tidy\b", r" --?fix\b", r" --?p[ =]"))


def _command_fault(tool: ToolSettings) -> str | None:
    if tool.in_place and tool.scope != "project" and "{path" not in " ".join(tool.format or ()):
        return "in-place needs a `format` command with {path} in it."
    if tool.fix and tool.format:
        return "fix is for a linter. A `format` command is its own fix."
    for key, words in (("lint", tool.lint), ("format", tool.format), ("fix", tool.fix)):
        if any("\0" in word for word in (*(words or ()), *tool.args)):
            return f"{key if words else 'args'} has a NUL character, which no command can take."
        has_path = any("{path}" in word for word in words or ())
        if any("{paths}" in word and word != "{paths}" for word in words or ()):
            return f"{key}: {{paths}} must be a word by itself."
        if has_path and ("{paths}" in (words or ()) or tool.scope == "project"):
            return f"{key} is called with many files, so it takes {{paths}}, and not {{path}}."
    has_many = "{paths}" in (tool.lint or ()) or tool.scope == "project"
    return _pattern_fault(tool.pattern, needs_path=has_many)


def _hook_fault(hook: HookSettings) -> str | None:
    if hook.preset and hook.preset not in HOOK_PRESET_NAMES:
        return f"preset: there is no {hook.preset!r}. {suggestion(hook.preset, HOOK_PRESET_NAMES)}"
    if hook.folder and _OUTSIDE.search(hook.folder):
        return "folder must be inside the repository, and named from its root."
    return _pattern_fault(hook.pattern, needs_path=True)


def _pattern_fault(pattern: str | None, needs_path: bool) -> str | None:
    try:
        groups = re.compile(pattern).groupindex if pattern else {"path": 1}
    except (re.error, OverflowError, RecursionError) as error:
        return f"pattern is not a valid regular expression: {error}"
    if unknown := groups.keys() - {"path", "line", "column", "code", "message"}:
        return f"pattern has a group `{min(unknown)}`. It takes: path, line, column, code, message."
    if needs_path and "path" not in groups:
        return "pattern needs a group `path`, as in (?P<path>.+?)."
    return None


def _rule_fault(name: str, rule: AnyRule) -> str | None:
    expressions: dict[str, str | None] = {}
    if isinstance(rule, PatternRule):
        expressions = {"forbid": rule.forbid}
    elif isinstance(rule, CallRule):
        if not rule.require and not rule.min_message_length:
            return f"rules.{name} needs `require` or `min-message-length`, or any call passes."
        expressions = {"name": rule.name, "require": rule.require}
    for key, expression in expressions.items():
        try:
            regex.compile(expression or "")
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            return f"rules.{name}.{key} is not a valid regular expression: {error}"
    return None


def _fault(value: Any, kind: inspect.Type, where: str) -> str | None:
    """Finds the innermost table at fault; msgspec's own message leaves out names such as tools'."""
    children: list[tuple[Any, inspect.Type, str]] = []
    if isinstance(kind, inspect.UnionType) and isinstance(value, dict):
        kinds = {str(one.tag): one for one in kind.types if isinstance(one, inspect.StructType)}
        if kinds and str(value.get("kind")) not in kinds:
            return f"{where}kind must be one of: {', '.join(kinds)}."
        kind = kinds.get(str(value.get("kind")), kind)
    if isinstance(kind, inspect.DictType) and isinstance(value, dict):
        children = [(item, kind.value_type, f"{where}{key}.") for key, item in value.items()]
    elif isinstance(kind, inspect.VarTupleType) and isinstance(value, list):
        children = [(item, kind.item_type, where) for item in value]
    elif isinstance(kind, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        if unknown := value.keys() - fields.keys() - {kind.tag_field}:
            key = min(unknown)
            if not where and key in ToolSettings.__struct_encode_fields__:
                return f"unknown key {key}. It belongs under a heading such as [tools.yapf]."
            return f"unknown key {where}{key}. {suggestion(key, fields)}"
        children = [(value[key], fields[key], f"{where}{key}.") for key in fields if key in value]
    for child in children:
        if fault := _fault(*child):
            return fault
    for one in kind.types if isinstance(kind, inspect.UnionType) else [kind]:
        if isinstance(one, inspect.LiteralType) and value not in one.values:
            return f"{where[:-1]} must be one of: {', '.join(map(str, one.values))}."
    if isinstance(kind, inspect.StructType):
        try:
            msgspec.convert(value, kind.cls)
        except msgspec.ValidationError as error:
            problem, _, key = str(error).partition(" - at `$.")
            return f"{(where + key).rstrip('`.')}: {problem.replace(' | null', '')}"
    return None
