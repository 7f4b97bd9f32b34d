"""Cuts Markdown at its headings, into the text that a reader sees."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token


class Part(NamedTuple):
    """Holds a heading, and what follows it up to the next one."""

    heading: str
    level: int
    line: int
    lines: list[str]  # without markup, comments and blank lines


def parts_of(markdown: str) -> list[Part]:
    parts: list[Part] = []
    tokens = MarkdownIt("commonmark").parse(markdown.removeprefix("\ufeff"))
    for before, token in zip([None, *tokens], tokens, strict=False):
        # A heading in a quotation or a list belongs to that, not to the document.
        if before and before.type == "heading_open" and before.level == 0 and before.map:
            parts.append(Part(_shown(token), int(before.tag[1]), before.map[0] + 1, []))
        elif parts:
            parts[-1].lines.extend(filter(None, map(str.strip, _shown(token).split("\n"))))
    return parts


def _shown(token: Token) -> str:
    if token.type == "image":
        return "(image)"
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type.startswith("html"):
        html = re.sub(r"(?s)<!--.*?(-->|\Z)", "", token.content)
        html = re.sub(r"(?i)<(img|video)\b[^<>]*>", "(image)", html)
        return re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br\s*/?>", "\n", html))
    children: Sequence[Token] | None = token.children
    return token.content if children is None else "".join(map(_shown, children))
