"""Checks the sections that a pull request's description must fill in."""

import re
import unicodedata
from collections.abc import Sequence

from lintkit.config.settings import PullRequestSettings, Section
from lintkit.model.check import Skipped, TreeCheck
from lintkit.model.findings import Finding
lazy from lintkit.rules.sections import Part, parts_of


class Description(TreeCheck):
    """Judges the description as it stands: it has no base, so nothing in it is old."""

    name = "pull-request"

    def __init__(self, own: PullRequestSettings, body: str | None) -> None:
        self._own = own
        self._body = body

    def judge(self) -> list[Finding]:
        if self._body is None:
            raise Skipped("there is no pull request. To judge a description: --pr-body FILE")
        parts = parts_of(self._body)
        faults = filter(None, (self._fault(section, parts) for section in self._own.sections))
        return [
            Finding(self.name, "", line, line, message, self._own.level, link=self._own.link)
            for line, message in faults
        ]

    def _fault(self, section: Section, parts: Sequence[Part]) -> tuple[int, str] | None:
        hint = ""
        if section.choices:
            hint = f" Give one or more of: {', '.join(section.choices)}."
        places = [
            n for n, part in enumerate(parts) if _title(part.heading) == _title(section.heading)
        ]
        if not places:
            return 1, f'The pull request description has no section "{section.heading}".{hint}'
        subject = f'The section "{section.heading}" of the pull request description'
        line = parts[places[0]].line
        if section.choices:
            values = _values([line for n in places for line in parts[n].lines], section.choices)
        else:
            values = [line for n in places for line in self._with_subsections(parts[n:])]
        if not values:
            return line, f"{subject} is empty.{hint}"
        allowed = set(map(_plain, section.choices))
        for value in values:
            if allowed and _plain(value) not in allowed:
                shown = value if len(value) <= 60 else f"{value[:60]}…"
                return line, f'{subject} has "{shown}", which is not a choice.{hint}'
        return None

    def _with_subsections(self, parts: Sequence[Part]) -> list[str]:
        """Gives the text of the first part, with those below it that are not sections."""
        required = {_title(section.heading) for section in self._own.sections}
        lines = list(parts[0].lines)
        for part in parts[1:]:
            if part.level <= parts[0].level or _title(part.heading) in required:
                break
            lines += part.lines
        return lines


def _values(lines: Sequence[str], choices: Sequence[str]) -> list[str]:
    """Gives what was chosen: lines, the comma-separated parts of lines, and ticked boxes."""
    whole = set(map(_plain, choices))  # a choice may hold a comma itself
    values: list[str] = []
    for line in lines:
        if not line.startswith("[ ]"):
            line = re.sub(r"^\[[xX]\]", "", line)
            values += [line] if _plain(line) in whole else re.split("[,\uff0c\u3001]", line)
    return list(filter(None, map(str.strip, values)))


def _plain(text: str) -> str:
    """Drops the differences of letter case, spacing and full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _title(heading: str) -> str:
    return _plain(heading).lstrip("# ").rstrip(": ")
