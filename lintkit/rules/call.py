"""Says what the arguments of a C++ call must hold."""

import functools
import itertools
from collections.abc import Iterator

import regex

from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.config.settings import CallRule, Config
from lintkit.rules.cpp_calls import Call, Source
from lintkit.rules.regex_rule import RegexRule, TimeLeft
from lintkit.rules.text_rule import Problem

# Code that joins a literal to more text, as in `name + "…"`, `#name "…"` and `"%" PRId64`.
_JOINS_NEXT = regex.compile(r"(?r)(\+|#\s*\w+)\Z")
_JOINS_LAST = regex.compile(r"\+|<<|#|[A-Z]\w\w")


class CallConvention(RegexRule):
    suffixes = CPP_SUFFIXES

    def __init__(self, name: str, own: CallRule, config: Config) -> None:
        super().__init__(name, own, config)
        self._own = own
        self._name = regex.compile(own.name)
        self._require = regex.compile(own.require) if own.require else None
        # An expression that looks around itself may match a name and yet nothing in a text.
        self._looks_around = bool(regex.search(r"[$^]|\\[AZzBG]|\(\?<?[=!]", own.name))

    def search(self, text: str, time_left: TimeLeft) -> list[Problem]:
        if not self._looks_around and not self._name.search(text, timeout=time_left()):
            return []

        @functools.cache
        def is_wanted(name: str) -> bool:
            return bool(self._name.fullmatch(name, timeout=time_left()))

        source = Source(text)
        return [
            (call.start, call.end + 1, f"{call.name} {fault}. {self._own.message or ''}".strip())
            for call in source.calls(is_wanted)
            if (fault := self._fault(source, call, time_left()))
        ]

    def _fault(self, source: Source, call: Call, timeout: float) -> str | None:
        starts = list(self._message_starts(source, call, timeout))
        if not starts:
            # A macro that hands its arguments on leaves them to its callers.
            forwards = "__VA_ARGS__" in source.bare[call.arguments : call.end]
            return None if forwards else f"has no argument that matches {self._own.require}"
        least = self._own.min_message_length
        lengths = [_message_length(source, start, call.end) for start in starts]
        known = [length for length in lengths if length is not None]
        if len(known) == len(lengths) and max(known) < least:
            return f"has a message of {max(known)} characters, and needs {least}"
        return None

    def _message_starts(self, source: Source, call: Call, timeout: float) -> Iterator[int]:
        """Finds where `require` matches, other than inside a string."""
        if self._require is None:
            yield call.arguments
            return
        arguments = source.code[call.arguments : call.end]
        for found in self._require.finditer(arguments, timeout=timeout):
            start = call.arguments + found.start()
            if not source.literals(start, start):
                yield start


def _message_length(source: Source, start: int, end: int) -> int | None:
    """Measures the outermost string literals. Gives None if part of the message is not written out.

    Literals that lie deeper belong to the values that the message is filled with.
    """
    bare = source.bare
    literals = source.literals(start, end)
    if not literals:
        return None if regex.search(r"\(\s*[^\s)]|__VA_ARGS__", bare[start:end]) else 0
    edges = [start, *(literal.start for literal in literals), end]
    gaps = [bare[left:right].lstrip('"').strip() for left, right in itertools.pairwise(edges)]
    depths = list(itertools.accumulate(gap.count("(") - gap.count(")") for gap in gaps[:-1]))
    least = min(depths)
    outermost = [n for n, depth in enumerate(depths) if depth == least]
    if any(_JOINS_NEXT.search(gaps[n]) or _JOINS_LAST.match(gaps[n + 1]) for n in outermost):
        return None
    return sum(literals[n].length for n in outermost)
