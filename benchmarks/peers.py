"""Times lintkit beside prek, pre-commit and the bare formatters, on a real repository.

Usage: python -m benchmarks.peers CLONE CONFIG [--work commits edits hooks tree]

CONFIG is a lintkit.toml that pins the formatters. The history that ends at CLONE's HEAD is
replayed in a scratch copy. Whole processes are timed, in turns, on all cores. A run that judged
the wrong number of files, or ended with an unexpected status, stops the benchmark.
"""

import argparse
import ast
import collections
import os
import re
import shlex
import shutil
import statistics
import tempfile

from benchmarks.arena import Arena
from lintkit.cache import database_path
from tests.support.formatters import shared_context


def lintkit(arena, files, *args):
    """Gives the seconds and exit status of `lintkit check`, which must judge `files` files."""
    seconds, status, output = arena.time("lintkit", "check", "--target=bench", "--verbose", *args)
    counted = sum(map(int, re.findall(r"(?m)^(?:yapf|clang-format).*: (\d+) files?,", output)))
    reset = "judged before and after" in output
    assert status in (0, 1) and (counted == files or (reset and counted > files)), output
    return seconds, status


def other(arena, options, *args):
    """Gives the run of the lintkit that `--other` names, if there is one."""
    command = options.other, "check", "--target=bench", *args
    return {"other": lambda: arena.time(*command)[:2]} if options.other else {}


def runner(arena, name, *args):
    seconds, status, output = arena.time(name, "run", "--config", arena.stock_hooks, *args)
    assert status in (0, 1) and re.search("Passed|files were modified", output), output
    arena.git("checkout", "--quiet", "--", ".")
    return seconds, status


def in_turns(round_number, runs):
    """Runs each once, starting with another one in each round."""
    names = collections.deque(runs)
    names.rotate(round_number)
    results = {name: runs[name]() for name in names}
    return {name: results[name] for name in runs}


def commits(arena, args):
    rounds = []
    history = arena.git("rev-list", "--first-parent", "--no-merges", arena.tip).split()
    for commit in history:
        arena.check_out(commit)
        changed = arena.git("diff", "--name-only", "--no-renames", "--diff-filter=d", "HEAD^")
        sources = set().union(*arena.sources().values())
        if not (files := len(sources.intersection(changed.split("\n")))):
            continue
        span = "--from-ref", "HEAD^", "--to-ref", "HEAD"
        runs = {
            "lintkit": lambda files=files: lintkit(arena, files, "--base=HEAD^", "--no-cache"),
            "prek": lambda span=span: runner(arena, "prek", *span),
            "pre-commit": lambda span=span: runner(arena, "pre-commit", *span),
        } | other(arena, args, "--base=HEAD^", "--no-cache")
        rounds.append(in_turns(len(rounds), runs))
        if len({status for _, status in rounds[-1].values()}) > 1 or args.verbose:
            print(f"  {commit[:10]}, {files} files: {rounds[-1]}")
        if len(rounds) == args.commits:
            break
    report(f"{len(rounds)} commits, summed", rounds, sum)


def staged_edits(arena, repeats):
    """Stages three new lines in the middle of each of the five longest Python files in turn."""
    arena.check_out(arena.tip)
    texts = {path: (arena.path / path).read_text() for path in arena.sources()["yapf"]}
    for path in sorted(texts, key=lambda path: -texts[path].count("\n"))[:5]:
        lines = texts[path].split("\n")
        assignments = [n for n in ast.walk(ast.parse(texts[path])) if isinstance(n, ast.Assign)]
        at = min(assignments, key=lambda node: abs(node.lineno - len(lines) // 2))
        for repeat in range(repeats):
            added = f"first = {repeat}", "second = max(first, 2)", "third = [first, second]"
            edited = lines[: at.end_lineno] + [" " * at.col_offset + line for line in added]
            arena.check_out(arena.tip)
            (arena.path / path).write_text("\n".join(edited + lines[at.end_lineno :]))
            arena.git("add", path)
            yield


def edits(arena, args):
    runs = {
        "lintkit": lambda: lintkit(arena, 1, "--staged", "--no-cache"),
        "prek": lambda: runner(arena, "prek"),
        "pre-commit": lambda: runner(arena, "pre-commit"),
    } | other(arena, args, "--staged", "--no-cache")
    rounds = [in_turns(n, runs) for n, _ in enumerate(staged_edits(arena, args.repeats))]
    report("A 3-line edit to the five longest files, mean", rounds, statistics.mean, passes=True)


def hooks(arena, args):
    installs = {
        "lintkit": ("lintkit", "install"),
        "lintkit under prek": ("prek", "install", "--config", arena.lintkit_hooks()),
        "lintkit under pre-commit": ("pre-commit", "install", "--config", arena.lintkit_hooks()),
        "prek": ("prek", "install", "--config", arena.stock_hooks),
        "pre-commit": ("pre-commit", "install", "--config", arena.stock_hooks),
    }
    installed = arena.path / ".git/hooks"
    for name, command in installs.items():
        assert arena.time(*command)[1] == 0
        installed.rename(arena.folder / f"hooks of {name}")

    def commit(name):
        shutil.copytree(arena.folder / f"hooks of {name}", installed)
        forget_verdicts()
        seconds, status, output = arena.time("git", "commit", "--quiet", "--message=edit")
        shutil.rmtree(installed)
        assert re.search("Passed|PASSED", output), output
        arena.git("reset", "--quiet", "--soft", arena.tip)
        return seconds, status

    runs = {name: lambda name=name: commit(name) for name in installs}
    rounds = [in_turns(n, runs) for n, _ in enumerate(staged_edits(arena, args.repeats))]
    report("A whole `git commit` of those edits, mean", rounds, statistics.mean, passes=True)


def tree(arena, args):
    arena.check_out(arena.tip)
    sources = arena.sources()
    files = sum(map(len, sources.values()))
    steps = {
        "yapf": "xargs -0 {} -d -p",
        "clang-format": f"xargs -0 -P{os.cpu_count()} -n16 {{}} --dry-run -Werror",
    }
    script = []
    for name, paths in sources.items():
        (arena.folder / name).write_text("\0".join(paths))
        step = steps[name].format(shlex.quote(str(arena.programs[name][1])))
        script.append(f"{step} <{shlex.quote(str(arena.folder / name))}")

    def cold():
        forget_verdicts()
        return lintkit(arena, files, "--all")

    def warm():
        return statistics.median(lintkit(arena, files, "--all") for _ in range(9))

    runs = {
        "lintkit": cold,
        "formatters": lambda: arena.time("sh", "-ec", "\n".join(script))[:2],
        "prek": lambda: runner(arena, "prek", "--all-files"),
        "pre-commit": lambda: runner(arena, "pre-commit", "--all-files"),
    } | other(arena, args, "--all", "--no-cache")
    rounds, again = [], []
    for number in range(args.repeats):
        rounds.append(in_turns(number, runs))
        again.append(rounds[-1] | {"lintkit": warm()})
    report(f"Whole tree ({files} files), empty cache, median", rounds, statistics.median, True)
    report("Whole tree again, median", again, statistics.median, passes=True)


def forget_verdicts():
    if os.path.exists(database_path(shared_context().cache_folder)):
        os.remove(database_path(shared_context().cache_folder))


def report(title, rounds, total, passes=False):
    assert not passes or all(status == 0 for one in rounds for _, status in one.values()), rounds
    seconds = {name: total([one[name][0] for one in rounds]) for name in rounds[0]}
    print(title)
    for name, taken in seconds.items():
        print(f"  {name:26}{taken:8.3f} s{taken / seconds['lintkit']:8.2f} times", flush=True)


def parse_arguments(description, work, *names):
    parser = argparse.ArgumentParser(description=description)
    for name in names:
        parser.add_argument(name)
    parser.add_argument("--work", nargs="+", choices=work, default=list(work))
    parser.add_argument("--commits", type=int, default=40)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--other", metavar="PROGRAM", help="another lintkit to time as well")
    parser.add_argument("--verbose", action="store_true", help="print each commit's times")
    return parser.parse_args()


def main():
    work = {job.__name__: job for job in (commits, edits, hooks, tree)}
    args = parse_arguments(__doc__, work, "clone", "config")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        arena = Arena(args.clone, args.config, folder)
        for name in args.work:
            work[name](arena, args)


if __name__ == "__main__":
    main()
