"""Holds a config in the making: each value with where it came from, and what was left out."""

from typing import NamedTuple

import tomlkit

from lintkit.processes.packages import is_release_of
from lintkit.report.escape import visible

Value = str | bool | list[str]
_ORDER = ("enabled", "version", "version-from", "args", "style", "include")
_WIDTH = 100


class Entry(NamedTuple):
    value: Value
    remark: str  # where it came from


class Draft:
    def __init__(self) -> None:
        #: By the name of the tool; the top level is under the empty name.
        self.tables: dict[str, dict[str, Entry]] = {"": {}}
        self.runs_hooks = False
        self.left_out: list[str] = []
        #: How many runs of known tools the scripts have had so far.
        self.runs_seen = 0
        self._covering_all: set[str] = set()

    def has(self, tool: str, key: str) -> bool:
        return key in self.tables.get(tool, {})

    def has_version(self, tool: str) -> bool:
        return self.has(tool, "version") or self.has(tool, "version-from")

    def put(self, tool: str, key: str, value: Value, remark: str) -> None:
        self.tables.setdefault(tool, {})[key] = Entry(value, remark)

    def offer(self, tool: str, key: str, value: Value, origin: str) -> None:
        """Takes the first value for a key, and names a later one that disagrees."""
        first = self.tables.get(tool, {}).get(key)
        if first is None or (key == "version" and _narrows(value, first.value)):
            self.put(tool, key, value, f"From {origin}.")
        elif value != first.value and not (key == "version" and _narrows(first.value, value)):
            self.leave(
                origin, f"{tool} has {'other' if key == 'args' else 'another'} {key} here: {value}"
            )

    def extend(self, tool: str, key: str, patterns: list[str], origin: str) -> None:
        """Does as `offer`, but adds up what one file says in several places."""
        if key == "include" and tool in self._covering_all:
            return
        first = self.tables.get(tool, {}).get(key)
        if first and first.remark == f"From {origin}." and isinstance(first.value, list):
            self.put(tool, key, list(dict.fromkeys(first.value + patterns)), first.remark)
        elif patterns:
            self.offer(tool, key, list(dict.fromkeys(patterns)), origin)

    def cover_all(self, tool: str) -> None:
        """Drops any `include`, which a run on the whole tree shows to be too narrow."""
        self._covering_all.add(tool)
        self.tables[tool].pop("include", None)

    def leave(self, origin: str, what: str) -> None:
        if (line := visible(f"{origin}: {what}")) not in self.left_out:
            self.left_out.append(line)

    def render(self) -> str:
        lines = ["# Written by `lintkit init`. `lintkit doctor` shows what applies to which files."]
        for tool, table in self.tables.items():
            lines += ["", f"[tools.{tool}]"] if tool else [""]
            said = None
            for key in sorted(table, key=lambda key: (*_ORDER, key).index(key)):
                value, remark = table[key]
                if remark != said:
                    lines.append(f"# {visible(said := remark)}")
                lines.append(_assignment(key, value))
            if self.runs_hooks and not tool:
                lines += [
                    "",
                    "# Runs your hooks, also those in sub-folders.",
                    "[pre-commit]",
                ]
        return "\n".join(lines) + "\n"


def _narrows(version: Value, other: Value) -> bool:
    return version != other and is_release_of(str(version), str(other))


def _assignment(key: str, value: Value) -> str:
    line = f"{key} = {tomlkit.item(value).as_string()}"
    if len(line) > _WIDTH and isinstance(value, list) and key in ("include", "exclude"):
        return f"{key} = {tomlkit.item(value).multiline(True).as_string()}"
    return line
