"""Fixes random files in part, and has oracles that share no code with lintkit judge the results.

Usage: python -m benchmarks.partial_fixes [--cases N] [--seed N]

This is the long form of tests/attribution/test_partial_fixes.py. The exit status is 1 if a fix
means neither what the file meant nor what the tools' whole output means.
"""

import argparse
import collections
import sys

from tests.support.partial_fixes.kinds import KINDS
from tests.support.partial_fixes.trial import trial

BATCH = 500


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000, help="shared evenly among the kinds")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    each = args.cases // len(KINDS)
    total = collections.Counter()
    for name in KINDS:
        counts = collections.Counter()
        for start in range(0, each, BATCH):
            found, faults = trial(name, (args.seed, start), min(BATCH, each - start))
            counts.update(found, faults=len(faults))
            for fault, case in faults:
                print(f"WRONG: {name}: {fault}: {case}")
        show(name, counts)
        total.update(counts)
    show("all", total)
    return total["faults"] > 0


def show(name, counts):
    print(f"{name}: {', '.join(f'{count} {what}' for what, count in counts.items())}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
