"""Finds the invisible characters that make text read in another order than a compiler reads it."""

import re
from collections.abc import Iterator
lazy import unicodedata

from lintkit.config.settings import Config
from lintkit.model.findings import Message
from lintkit.model.patterns import Scope
from lintkit.rules.text_rule import Problem, TextRule

# Embeddings, overrides and isolates. The marks U+200E, U+200F and U+061C open no such span, and
# ordinary Hebrew and Arabic text has them.
_CONTROLS = "[\u202a-\u202e\u2066-\u2069]"
_CONTROLS_IN_UTF8 = rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])"


class Bidi(TextRule):
    def __init__(self, config: Config) -> None:
        own = config.bidi
        super().__init__("bidi", Scope(own.include, config.exclude, own.exclude), own.level)

    def messages(self, path: str, content: bytes) -> list[Message]:
        # This runs on every file, and nearly all of them end here, at the speed of memchr.
        if b"\xe2" not in content or not re.search(_CONTROLS_IN_UTF8, content):
            return []
        return super().messages(path, content)

    def problems(self, text: str) -> Iterator[Problem]:
        for rest_of_line in re.finditer(f"{_CONTROLS}.*", text):
            found = dict.fromkeys(re.findall(_CONTROLS, rest_of_line[0]))
            names = ", ".join(f"U+{ord(one):04X} {unicodedata.name(one)}" for one in found)
            yield (
                *rest_of_line.span(),
                (
                    f"Hidden characters can reorder how this line is shown: {names}. "
                    "Remove them, or write them as escapes."
                ),
            )
