"""Finds the slips that make a check pass by judging less than was meant."""

import collections
import posixpath
from collections.abc import Collection, Iterator, Sequence

from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.config.settings import BidiSettings, Config, Rule, ToolSettings
from lintkit.model.patterns import Patterns
from lintkit.report.text import plural
from lintkit.tools.contract import Tool

_SOURCE_SUFFIXES = (".py", *CPP_SUFFIXES)
_LANGUAGES = {"Python": (".py",), "C and C++": CPP_SUFFIXES}
_RARE_SUFFIXES = (".pyi", ".ipynb", ".pyx", ".pxd")
_MOST_FOLDERS = 5


def coverage_advice(config: Config, tools: Sequence[Tool], paths: Collection[str]) -> list[str]:
    """Gives a sentence for each pattern that is idle, and each kind of source that is left out."""
    tools = [tool for tool in tools if tool.scope.is_selective()]
    uncovered = list(_uncovered_sources(tools, paths))
    advice = [*_idle_patterns(config, paths, allow_spares=not uncovered), *uncovered]
    python = [path for path in paths if path.endswith(".py")]
    # A hook that lintkit does not know may be a formatter. A linter that mends is not one.
    rewriters = [tool for tool in tools if tool.traits.edits != "none" and not tool.fixer]
    if python and not any(_decides(tool, path) for tool in rewriters for path in python):
        advice.append("Python has no formatter. Add one, such as [tools.ruff-format].")
    return advice


def uncovered_languages(tools: Sequence[Tool], paths: Collection[str]) -> Iterator[tuple[str, int]]:
    """Lists each language of which no file is covered, with its number of files."""
    tools = [tool for tool in tools if tool.scope.is_selective()]
    for language, suffixes in _LANGUAGES.items():
        sources = [path for path in paths if path.lower().endswith(suffixes)]
        if sources and not any(path in tool.scope for tool in tools for path in sources):
            yield language, len(sources)


def _idle_patterns(config: Config, paths: Collection[str], allow_spares: bool) -> Iterator[str]:
    """Names the patterns that match no file, but not `forbid` or pins, which are meant not to."""
    lists = {"exclude": config.exclude}
    tables: dict[str, ToolSettings | BidiSettings | Rule] = {"bidi": config.bidi}
    tables |= {f"tools.{name}": tool for name, tool in config.tools.items() if tool.enabled}
    tables |= {f"rules.{name}": rule for name, rule in config.rules.items()}
    for name, table in tables.items():
        lists |= {f"{name}.include": table.include or (), f"{name}.exclude": table.exclude}
    for key, lines in lists.items():
        idle = [line for line in lines if not Patterns([line.removeprefix("!")]).select(paths)]
        # Such as `*.hpp` beside `*.cc`, for files to come.
        suffixes = *_RARE_SUFFIXES, *(_SOURCE_SUFFIXES if allow_spares else ())
        stems = {line.rpartition(".")[0] for line in lines if line not in idle}
        spares = {stem + suffix for stem in stems for suffix in suffixes}
        if idle := [line for line in idle if line not in spares]:
            yield f"In {key}, no file matches {', '.join(map(repr, idle))}."


def _uncovered_sources(tools: Sequence[Tool], paths: Collection[str]) -> Iterator[str]:
    """Names the Python and C++ files that no tool takes, and no exclusion names."""
    by_suffix = collections.defaultdict(list)
    for path in sorted(paths):
        if path.lower().endswith(_SOURCE_SUFFIXES) and not any(_decides(t, path) for t in tools):
            by_suffix[posixpath.splitext(path)[1]].append(path)
    for suffix, missed in sorted(by_suffix.items()):
        places = collections.Counter("".join(path.partition("/")[:2]) for path in missed)
        shown = [
            f"{place} ({count})" if place.endswith("/") else place
            for place, count in places.most_common(_MOST_FOLDERS)
        ]
        more = ", and more" if len(places) > _MOST_FOLDERS else ""
        yield (
            f"No tool covers {plural(len(missed), f'{suffix} file')}: "
            f"{', '.join(shown)}{more}. Add to a tool's `include`, or to `exclude`."
        )


def _decides(tool: Tool, path: str) -> bool:
    """Tells whether `tool` covers `path`, or leaves it out by an exclusion of any kind."""
    return path in tool.scope or tool.scope.excludes_by_name(path)
