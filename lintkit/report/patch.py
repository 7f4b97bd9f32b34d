"""Writes the fixes as a patch for `git apply`."""

import os

from lintkit.engine.result import Result
from lintkit.model.edits import split_lines
from lintkit.report.hunks import hunks


def render(result: Result) -> bytes:
    parts = []
    for path, fix in result.fixes.items():
        old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
        parts.append(f"diff --git {old} {new}\n".encode())
        if fix.before is None:
            parts.append(b"new file mode 100%o\n" % (0o755 if fix.executable else 0o644))
            old = "/dev/null"
        if fix.before or fix.after:  # an empty new file has no hunk
            parts.append(f"--- {old}\n+++ {new}\n".encode())
        for hunk in hunks(split_lines(fix.before or b""), fix.edits):
            parts.append(f"{hunk.header}\n".encode())
            for sign, line in hunk.rows:
                end = b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n"
                parts.append(sign.encode() + line + end)
    return b"".join(parts)


def _quoted(path: str) -> str:
    """Quotes a name as git does."""
    plain = set(range(33, 127)) - set(b'"\\')
    name = os.fsencode(path)
    if plain.issuperset(name):
        return path
    return '"' + "".join(chr(b) if b in plain or b == 32 else f"\\{b:03o}" for b in name) + '"'
