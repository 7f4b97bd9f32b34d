"""Writes a user's text into Markdown as code, where it makes no mention, link or markup."""

import re

from lintkit.report.escape import visible

# GitHub's parser counts a fence only up to 255 backticks, so a longer one protects nothing.
_LONG_RUN = re.compile("`{100,}")
_LONGEST_LABEL = 500


def code(text: str) -> str:
    """Gives a code span, cut short if the text is long."""
    shown = visible(text[:_LONGEST_LABEL]).replace("`", r"\x60")
    return f"`{shown.strip() or ' '}`"


def cell(text: str) -> str:
    """Gives a code span for a table, where a bar would end the cell even inside the span."""
    return code(text).replace("|", r"\x7c")


def fits_a_fence(text: str) -> bool:
    """Tells whether a code block can hold `text` as it is."""
    return not _LONG_RUN.search(text)


def fenced(text: str, language: str = "text") -> str:
    """Makes a code block of `text`, which is empty or ends its last line."""
    text = _LONG_RUN.sub(lambda run: r"\x60" * len(run[0]), text)
    fence = "`" * max((len(run) + 1 for run in re.findall("```+", text)), default=3)
    return f"{fence}{language}\n{text}{fence}"
