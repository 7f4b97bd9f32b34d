"""Runs a `pygrep` hook. It imports nothing of lintkit, so that it starts quickly.

It fails for the same files as pre-commit's, but gives every match, so that an old one cannot hide
a new one. It runs as: python -I -S pygrep.py NAME PATTERN OPTION... -- FILE...
"""

import io
import os
import re
import sys

OPTIONS = {"-i", "--ignore-case", "--multiline", "--negate"}


def matches(pattern: re.Pattern[bytes], text: bytes, multiline: bool) -> list[tuple[int, bytes]]:
    """Gives the line of each match, and its text."""
    if multiline:
        return [(text.count(b"\n", 0, one.start()) + 1, one[0]) for one in pattern.finditer(text)]
    lines = enumerate(map(pattern.search, io.BytesIO(text)), 1)
    return [(number, one.string) for number, one in lines if one]


def main(name: str, expression: str, options: list[str], paths: list[str]) -> int:
    multiline = "--multiline" in options
    flags = re.MULTILINE | re.DOTALL if multiline else 0
    if "-i" in options or "--ignore-case" in options:
        flags |= re.IGNORECASE
    try:
        pattern = re.compile(expression.encode(), flags)
    except re.error as error:
        print(f"its entry is not a valid regular expression: {error}")
        return 2
    status = 0
    for path in paths:
        with open(path, "rb") as file:
            found = matches(pattern, file.read(), multiline)
        if "--negate" in options:
            found = [] if found else [(0, b"nothing matches " + pattern.pattern)]
        for line, text in found:
            shown = b" ".join(text.split())[:200]
            sys.stdout.buffer.write(os.fsencode(f"{path}:{line}: {name}: ") + shown + b"\n")
            status = 1
    return status


if __name__ == "__main__":
    end = sys.argv.index("--", 3)
    sys.exit(main(sys.argv[1], sys.argv[2], sys.argv[3:end], sys.argv[end + 1 :]))
