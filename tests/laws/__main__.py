"""Checks the laws on many generated cases. The exit status is 1 if any is broken.

To look into a case, run its seed alone with `--keep FOLDER --seed N --cases CHANGE`. The change
is then left staged in that folder, with the runner's edits unstaged.
"""

import argparse
import collections
import concurrent.futures
import functools
import os
import sys
import tempfile

from tests.laws.prek_project import PrekTrial
from tests.laws.trial import CHANGES, Trial
from tests.support.repo import LINTKIT


def run_trial(args, folder, seed, count):
    kind = PrekTrial if args.prek_configs else Trial
    cases = kind(seed, folder, args.runner, args.lintkit, args.laws).cases(count)
    return [next(cases) for _ in range(count)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="the first one")
    parser.add_argument("--runner", choices=("pre-commit", "prek"), default="pre-commit")
    parser.add_argument("--prek-configs", action="store_true", help="with --runner prek --laws 1 2")
    parser.add_argument("--laws", type=int, nargs="+", default=(1, 2, 3, 4))
    parser.add_argument("--lintkit", default=LINTKIT, help="the program to try")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", metavar="FOLDER", help="leave the repositories there")
    args = parser.parse_args()
    counts = [min(CHANGES, args.cases - done) for done in range(0, args.cases, CHANGES)]
    verdicts, broken = collections.Counter(), collections.Counter()
    with (
        tempfile.TemporaryDirectory() as scratch,
        concurrent.futures.ThreadPoolExecutor(args.jobs) as pool,
    ):
        os.environ["LINTKIT_CACHE_DIR"] = f"{scratch}/cache"
        for role in ("AUTHOR", "COMMITTER"):
            os.environ[f"GIT_{role}_NAME"] = os.environ[f"GIT_{role}_EMAIL"] = "laws"
        run = functools.partial(run_trial, args, args.keep or scratch)
        for cases in pool.map(run, range(args.seed, args.seed + len(counts)), counts):
            for case in cases:
                verdicts[case.runner_fails, case.lintkit_fails] += 1
                broken.update(list(case.broken))
                for law, evidence in case.broken.items():
                    print(f"LAW {law} is broken by {case.title}\n{evidence}\n", flush=True)
    print(
        f"{verdicts.total()} cases: both pass {verdicts[False, False]}, "
        f"both fail {verdicts[True, True]}, only {args.runner} fails {verdicts[True, False]}, "
        f"only lintkit fails {verdicts[False, True]}"
    )
    for law in args.laws:
        print(f"Law {law} is broken by {broken[law]}")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
