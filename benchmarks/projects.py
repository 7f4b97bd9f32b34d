"""Times lintkit beside prek on a real project's own, whole pre-commit config.

Usage: python -m benchmarks.projects CLONE [--commits N] [--work commits tree]

The last commits are replayed in a scratch copy, oldest first, each with the config of CLONE's HEAD.
Whole processes are timed, in turns. Hooks are installed beforehand, prek keeps its native hooks,
and every tool keeps its own cache. A run that could not judge something stops the benchmark.
"""

import itertools
import os
import re
import statistics
import tempfile

from benchmarks.arena import Clone
from benchmarks.peers import forget_verdicts, in_turns, parse_arguments, report

CONFIG = ".pre-commit-config.yaml"


def history(clone, count):
    """Copies of the last commits that differ only in having today's config, oldest first."""
    config = clone.git("rev-parse", f"{clone.tip}:{CONFIG}")
    copies, trees = [], []
    for commit in reversed(
        clone.git("rev-list", "--first-parent", f"-{2 * count}", clone.tip).split()
    ):
        clone.git("read-tree", commit)
        clone.git("update-index", "--add", "--cacheinfo", f"100644,{config},{CONFIG}")
        if (tree := clone.git("write-tree")) not in trees[-1:]:
            parent = ["-p", copies[-1]] if copies else []
            trees.append(tree)
            copies.append(clone.git("commit-tree", *parent, "-m", commit, tree))
    return copies[-count - 1 :]


def lintkit(clone, *args):
    seconds, status, output = clone.time("lintkit", "check", *args)
    assert status in (0, 1), output
    return seconds, status


def prek(clone, *args):
    seconds, status, output = clone.time("prek", "run", *args)
    assert status in (0, 1) and re.search("Passed|Skipped", output), output
    if status:
        clone.git("checkout", "--quiet", "--", ".")
    return seconds, status


def commits(clone, args):
    span = "--from-ref", "HEAD^", "--to-ref", "HEAD"
    runs = {"lintkit": lambda: lintkit(clone, "--base=HEAD^"), "prek": lambda: prek(clone, *span)}
    first, again = [], []
    for number, commit in enumerate(history(clone, args.commits + 1)[1:]):
        clone.check_out(commit)
        forget_verdicts()
        first.append(in_turns(number, runs))
        again.append(in_turns(number, runs))
        if args.verbose:
            print(f"  {clone.git('log', '-1', '--format=%s')[:10]}: {first[-1]}, again {again[-1]}")
    # The first round makes the checkout and fills the tools' own caches.
    report(f"{len(first) - 1} commits, no verdicts cached, summed", first[1:], sum)
    report("The same commits again", again[1:], sum)
    print("  failed:", {name: sum(one[name][1] for one in first[1:]) for name in runs})


def tree(clone, args):
    clone.check_out(clone.tip)
    sources = clone.git("ls-files", "*.py").split("\n")
    runs = {"lintkit": lambda: lintkit(clone, "--all"), "prek": lambda: prek(clone, "--all-files")}
    forget_verdicts()
    report("Whole tree, no verdicts cached", [in_turns(0, runs)], sum)
    rounds = []
    for number, path in enumerate(itertools.islice(sources, 0, None, len(sources) // args.repeats)):
        with open(clone.path / path, "a") as file:
            file.write("# An edit.\n")
        clone.git("add", path)
        rounds.append(in_turns(number, runs))
        if len(rounds) == args.repeats:
            break
    report("Whole tree after one edit, median", rounds, statistics.median)


def main():
    work = {job.__name__: job for job in (commits, tree)}
    args = parse_arguments(__doc__, work, "clone")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        clone = Clone(args.clone, folder)
        for command in (("prek", "install-hooks"), ("lintkit", "doctor")):
            _, status, output = clone.time(*command)
            assert status == 0, output
        for name in args.work:
            work[name](clone, args)


if __name__ == "__main__":
    main()
