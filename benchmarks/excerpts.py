"""Compares excerpts with whole files on random edits to a real repository's Python files.

Usage: python -m benchmarks.excerpts CLONE [--edits N] [--versions V...] [--seed S]

Each edit is judged both ways, in four styles, on a clean and on a never-formatted base. The exit
status is 1 if any outcome differs, or if a fix leaves something to fix.
"""

import argparse
import collections
import functools
import itertools
import random
import sys
import tempfile
from pathlib import Path

from lintkit.model.edits import apply, edits_of, split_lines
from lintkit.model.errors import Refusal
from lintkit.tools.yapf.yapf import Yapf
from tests.support.formatters import Bench, WholeFileYapf
from tests.support.mutate import is_python, mutate

STYLES = ("pep8", "google", "yapf", "facebook")
EDITS_PER_FILE = 8


class CountingYapf(Yapf):
    """Counts the excerpts taken: a comparison in which none is would prove nothing."""

    taken = 0

    def excerpt(self, file, other):
        part = super().excerpt(file, other)
        CountingYapf.taken += part is not None
        return part


def compare(quick, whole, base, text):
    taken = CountingYapf.taken
    outcome = quick.outcome(text, base)
    way = "excerpt" if CountingYapf.taken > taken else "whole file"
    if outcome != whole.outcome(text, base):
        return "DIFFERENT"
    if outcome and isinstance(outcome[0], str):
        return "refused"
    if outcome and whole.outcome(apply(split_lines(text), edits_of(outcome)), base):
        return "NOT FIXED"
    return f"{way}, {'findings' if outcome else 'clean'}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--edits", type=int, default=2000)
    parser.add_argument("--versions", nargs="+", default=["0.30.0", "0.43.0"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--largest", type=int, default=8000, help="file size, in bytes")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    texts = [path.read_bytes() for path in sorted(args.clone.rglob("*.py")) if path.is_file()]
    texts = [text for text in texts if 1200 < len(text) < args.largest and is_python(text)]
    counts = collections.Counter()
    for version, style, clean in itertools.cycle(
        itertools.product(args.versions, STYLES, (True, False))
    ):
        if counts.total() >= args.edits:
            break
        quick = Bench(CountingYapf, args.clone, version=version, style=style)
        whole = Bench(WholeFileYapf, args.clone, version=version, style=style)
        whole.tool.format = functools.partial(remembered, whole.tool.format, {})
        try:
            base = whole.clean(chance.choice(texts)) if clean else unformatted(texts, chance)
        except Refusal:
            continue
        for _ in range(EDITS_PER_FILE):
            text = mutate(base, chance)
            counts[kind := compare(quick, whole, base, text)] += 1
            if kind.isupper():
                kept = Path(tempfile.mkdtemp(prefix="excerpt-"))
                (kept / "base.py").write_bytes(base)
                (kept / "text.py").write_bytes(text)
                print(kind, version, style, kept, flush=True)
    for kind, count in sorted(counts.items()):
        print(f"{count:6} {kind}")
    return any(kind.isupper() for kind in counts) or not CountingYapf.taken


def remembered(format_file, known, file):
    if file not in known:
        known[file] = format_file(file)
    return known[file]


def unformatted(texts, chance):
    """A file in its project's style, which is not the one judged by, and damaged besides."""
    text = chance.choice(texts)
    for _ in range(3):
        text = mutate(text, chance)
    return text


if __name__ == "__main__":
    sys.exit(main())
