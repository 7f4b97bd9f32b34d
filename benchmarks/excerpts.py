"""Compares excerpts with whole files on random edits to a real repository's Python files.

Usage: python -m benchmarks.excerpts yapf|black CLONE [--edits N] [--versions V...] [--seed S]

The edits are made in several styles, to clean and to unclean bases, and one in fifty to a long
file. The exit status is 1 if any outcome differs, or if a fix leaves something to fix.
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
from lintkit.tools.excerpts import black
from lintkit.tools.excerpts.black_rules import BlackRules
from lintkit.tools.excerpts.excerpt import excerpt
from lintkit.tools.yapf import yapf
from tests.support.black_screen import BlackBench
from tests.support.formatters import Bench, FinelyCutYapf, WholeFileYapf
from tests.support.mutate import FAR_REACHING, PYTHON, is_python, mutate
from tests.support.repo import Repo

YAPF_STYLES = ("pep8", "google", "yapf", "facebook")
BLACK_STYLES = (
    [],
    ["--line-length=100", "--preview"],
    ["-S", "-C", "-l", "79"],
    ["--target-version=py310"],
)
EDITS_PER_FILE = 8
FILES_PER_RUN = 7  # for black
LONG = range(20_000, 100_000)  # bytes
LONG_EVERY = 50  # files


def yapf_outcomes(files, versions, chance):
    """Each edit is judged by excerpt and whole, and formatted in parts and whole."""
    with tempfile.TemporaryDirectory() as folder:
        Repo.create(folder)
        for clean, style, version in rounds((True, False), YAPF_STYLES, versions, chance=chance):
            quick, cut, whole = (
                Bench(kind, folder, version=version, style=style)
                for kind in (yapf.Yapf, FinelyCutYapf, WholeFileYapf)
            )
            whole.tool.format = functools.cache(whole.tool.format)
            try:
                base = whole.clean(next(files)) if clean else damaged(next(files), chance)
            except Refusal:
                continue
            for text in edits(base, chance):
                yield compare(quick, cut, whole, base, text), f"{version} {style}", base, text


def compare(quick, cut, whole, base, text):
    outcome = quick.outcome(text, base)
    if outcome != whole.outcome(text, base):
        return "DIFFERENT"
    if cut.attempt(text) != whole.attempt(text):
        return "DIFFERENT IN PARTS"
    if outcome and isinstance(outcome[0], str):
        return "refused"
    if outcome and whole.outcome(apply(split_lines(text), edits_of(outcome)), base):
        return "NOT FIXED"
    way = "excerpt" if quick.excerpt(text, base) else "whole file"
    return f"{way}, {'findings' if outcome else 'clean'}{', and in parts' * cut.tool.was_cut}"


def black_outcomes(files, versions, chance):
    """Only an excerpt that is clean is a verdict, so those are compared with the whole file."""
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(folder)
        repo.git("config", "user.name", "Benchmark")
        repo.git("config", "user.email", "benchmark@example.invalid")
        for args, version in rounds(BLACK_STYLES, versions, chance=chance):
            if "--preview" in args and not version.startswith("23.") and chance.random() < 0.5:
                args = [*args, "--enable-unstable-feature=string_processing"]
            bench = BlackBench(repo, version, args)
            bases = bench.formatted(itertools.islice(files, FILES_PER_RUN))
            bases[:2] = [damaged(base, chance) for base in bases[:2]]
            pairs = [(base, text) for base in bases for text in edits(base, chance)]
            spared, wrong = bench.judge(pairs)
            for number, (base, text) in enumerate(pairs):
                way = "excerpt" if excerpt(text, base, BlackRules()) else "whole file"
                kind = f"{way}, {'clean' if number in spared else 'left to black itself'}"
                yield "DIFFERENT" if number in wrong else kind, f"{version} {args}", base, text


def rounds(*choices, chance):
    every = list(itertools.product(*choices))
    return itertools.cycle(chance.sample(every, len(every)))


def edits(base, chance):
    return [mutate(base, chance, (PYTHON, FAR_REACHING)[n % 2]) for n in range(EDITS_PER_FILE)]


def damaged(text, chance):
    for _ in range(3):
        text = mutate(text, chance)
    return text


def chosen_files(clone, largest, chance):
    texts = [path.read_bytes() for path in sorted(clone.rglob("*.py")) if path.is_file()]
    short = [text for text in texts if 1200 < len(text) < largest and is_python(text)]
    long = [text for text in texts if len(text) in LONG and is_python(text)]
    for number in itertools.count(1):
        text = chance.choice(short if number % LONG_EVERY or not long else long)
        # So that an edit has something far away to act on.
        yield mutate(text, chance, FAR_REACHING) if number % 2 else text


def main():
    tools = {
        "yapf": (yapf_outcomes, yapf.EXCERPT_VERSIONS),
        "black": (black_outcomes, black.EXCERPT_VERSIONS),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=tools)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--edits", type=int, default=2000)
    parser.add_argument("--versions", nargs="+", help="by default, all that get excerpts")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--largest", type=int, default=4000, help="of the short files, in bytes")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    outcomes_of, versions = tools[args.tool]
    files = chosen_files(args.clone, args.largest, chance)
    outcomes = outcomes_of(files, args.versions or sorted(versions), chance)
    counts = collections.Counter()
    for kind, settings, base, text in itertools.islice(outcomes, args.edits):
        counts[kind] += 1
        if kind.isupper():
            kept = Path(tempfile.mkdtemp(prefix="excerpt-"))
            (kept / "base.py").write_bytes(base)
            (kept / "text.py").write_bytes(text)
            print(kind, settings, kept, flush=True)
        if not counts.total() % 200:
            print(counts.total(), "edits", file=sys.stderr)
    for kind, count in sorted(counts.items()):
        print(f"{count:6} {kind}")
    # A comparison in which no excerpt is taken would prove nothing.
    return any(map(str.isupper, counts)) or not any("excerpt" in kind for kind in counts)


if __name__ == "__main__":
    sys.exit(main())
