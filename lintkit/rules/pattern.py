"""Forbids text that matches a regular expression."""

import regex

from lintkit.config.settings import Config, PatternRule
from lintkit.rules.regex_rule import RegexRule, TimeLeft
from lintkit.rules.text_rule import Problem


class ForbiddenPattern(RegexRule):
    def __init__(self, name: str, own: PatternRule, config: Config) -> None:
        super().__init__(name, own, config)
        self._forbid = regex.compile(own.forbid, regex.MULTILINE)
        self._message = own.message or f"This matches the forbidden pattern {own.forbid}"

    def search(self, text: str, time_left: TimeLeft) -> list[Problem]:
        problems = []
        reported = 0  # where the line after the last problem starts
        for found in self._forbid.finditer(text, timeout=time_left(), concurrent=True):
            start, end = found.span()
            if found[0].strip():
                # `^\s*word` takes in the blank lines above the word, which are not at fault.
                start, end = end - len(found[0].lstrip()), start + len(found[0].rstrip())
            is_past_last_line = start == len(text) and text[-1:] in ("", "\n")
            if max(start, end - 1) >= reported and not is_past_last_line:
                problems.append((start, end, self._message))
                reported = text.find("\n", max(start, end - 1)) + 1 or len(text) + 1
        return problems
