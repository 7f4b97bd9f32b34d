"""Fixes random changes under several real fixers at once, in every way that lintkit has.

Usage: python -m benchmarks.one_fix [--cases N] [--seed N] [--setup NAME]

This is the long form of tests/engine/test_ways_of_fixing.py. The exit status is 1 if two ways give
different bytes, a second fix does anything, an old message becomes new, or a file is harmed.
"""

import argparse
import collections
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.partial_fixes import show
from tests.support.one_fix.trial import SETUPS, trial

PER_REPOSITORY = 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000, help="shared evenly among the set-ups")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--setup", action="append", choices=SETUPS)
    parser.add_argument(
        "--singly", type=int, default=4, help="files of each repository for `fix -` and the editor"
    )
    args = parser.parse_args()
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"})
    names = args.setup or SETUPS
    each = args.cases // len(names)
    total = collections.Counter()
    for name in names:
        counts = collections.Counter()
        for start in range(0, each, PER_REPOSITORY):
            with tempfile.TemporaryDirectory() as folder:
                count = min(PER_REPOSITORY, each - start)
                found, faults = trial(Path(folder), name, (args.seed, start), count, args.singly)
            counts.update(found, faults=len(faults))
            for fault in faults:
                print(f"WRONG: {fault}")
        show(name, counts)
        total.update(counts)
    show("all", total)
    return total["faults"] > 0


if __name__ == "__main__":
    sys.exit(main())
