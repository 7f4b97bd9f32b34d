"""Times lintkit beside prek on real projects, under their own pre-commit configs.

Usage: python -m benchmarks.projects CLONE... [--work commit pull-request first-run fix]

Each project's last commits are made again in a scratch copy, with the config of its HEAD. Whole
processes are timed, in turns. One commit goes first, untimed, to install the hooks and fill the
tools' own caches: for pull requests, with every file. lintkit has never seen the timed commits. A
figure of 2 means twice as fast as prek. A project that either program cannot judge is named, and
left out of the mean.
"""

import argparse
import contextlib
import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.history import Copy
from benchmarks.peers import in_turns
from lintkit.cache import database_path
from tests.support.repo import BIN, LINTKIT

SOURCES = ".py", ".cc", ".cpp", ".h", ".hpp"
#: A developer makes these before the first commit, whichever runner they use.
ENVIRONMENTS = ".venv", ".pixi", "node_modules"
#: Where the runners and their installers keep what a new machine lacks.
STORES = (
    "LINTKIT_CACHE_DIR",
    "PRE_COMMIT_HOME",
    "PREK_HOME",
    "PIP_CACHE_DIR",
    "UV_CACHE_DIR",
    "npm_config_cache",
)


class NotJudged(Exception):
    """A program could not judge a commit, so its time says nothing."""


class Prek:
    def __init__(self):
        self.variables = {}

    def check_staged(self, copy):
        return self._run(copy)

    def check_pull_request(self, copy):
        return self._run(copy, "--all-files")

    check_everything = check_pull_request

    def fix(self, copy):
        """Takes no time, as the failing run has written the fixes."""
        return 0

    def forget_verdicts(self):
        pass

    def _run(self, copy, *options):
        done = copy.run(BIN / "prek", "run", *options, env=self.variables)
        if done.status not in (0, 1) or (done.status and "Failed" not in done.out):
            raise NotJudged(done)
        return done


class Lintkit:
    def __init__(self, program, cache):
        self.program, self.cache = program, cache
        self.variables = {}

    def check_staged(self, copy):
        return self._run(copy, "check", "--staged")

    def check_pull_request(self, copy):
        return self._run(copy, "check", "--base=HEAD^")

    def check_everything(self, copy):
        return self._run(copy, "check", "--all")

    def fix(self, copy):
        return self._run(copy, "fix", "--staged").seconds

    def forget_verdicts(self):
        with contextlib.suppress(FileNotFoundError):
            os.remove(database_path(self.cache))

    def _run(self, copy, *args):
        done = copy.run(self.program, *args, env={"LINTKIT_CACHE_DIR": self.cache} | self.variables)
        if done.status not in (0, 1):
            raise NotJudged(done)
        return done


def time_commit(copy, commit, runner):
    """A real commit, staged, beside `prek run`"""
    copy.stage_again(commit)
    return runner.check_staged(copy).seconds


def time_pull_request(copy, commit, runner):
    """The same commit as a pull request, beside `prek run --all-files`"""
    copy.check_out(commit)
    return runner.check_pull_request(copy).seconds


def time_first_run(copy, commit, runner):
    """The first commit on a new machine, installs included"""
    copy.stage_again(commit)
    copy.git("clean", "-qfdx", *(f"--exclude={name}" for name in ENVIRONMENTS))
    with tempfile.TemporaryDirectory() as home:
        runner.variables = {name: f"{home}/{name}" for name in STORES}
        try:
            return runner.check_staged(copy).seconds
        finally:
            runner.variables = {}


def time_fix(copy, commit, runner):
    """A failing commit, the fix and the commit again, beside prek's two runs"""
    copy.stage_again(commit)
    path = copy.path / staged_source(copy)
    path.write_bytes(path.read_bytes().rstrip() + b" \n\n")
    copy.git("add", "--update")
    seconds = runner.check_staged(copy).seconds + runner.fix(copy)
    copy.git("add", "--update")
    return seconds + runner.check_staged(copy).seconds


WORK = {
    "commit": time_commit,
    "pull-request": time_pull_request,
    "fix": time_fix,
    "first-run": time_first_run,
}


def staged_source(copy):
    sources = (path for path in copy.staged_paths() if path.endswith(SOURCES))
    return next(sources, None)


def commits_for(copy, work, count):
    """Lists the commits to time, after the one that warms up if the work has one."""
    if work in (time_commit, time_pull_request):
        return copy.last_commits(count + 1)
    with_source = []
    for commit in copy.last_commits(max(count, 25)):
        copy.stage_again(commit)
        if staged_source(copy):
            with_source.append(commit)
    return with_source[-1:] if work is time_first_run else with_source[-count - 1 :]


def measure(copy, work, runners, args):
    """Gives how many commits were timed, and each runner's seconds for all of them."""
    commits = commits_for(copy, work, args.commits)
    if work is not time_first_run:
        warm_up = commits.pop(0) if commits else copy.tip
        for runner in runners.values():
            runner.forget_verdicts()
            if args.no_warm_up:
                continue
            if work is time_pull_request:  # so that each one's type checker has seen every file
                copy.check_out(warm_up)
                runner.check_everything(copy)
                runner.forget_verdicts()
            else:
                work(copy, warm_up, runner)
    if not commits:
        raise NotJudged("none of its last commits changes a source file")
    totals = dict.fromkeys(runners, 0.0)
    for count, commit in enumerate(commits, 1):
        runs = {
            name: lambda runner=runner, commit=commit: work(copy, commit, runner)
            for name, runner in runners.items()
        }
        for name, seconds in in_turns(count, runs).items():
            totals[name] += seconds
        if sum(totals.values()) > args.seconds:
            break
    return count, totals


def report(copies, work, runners, args):
    """Prints a row for each project and the means. Tells whether every project could be timed."""
    print(f"\n{work.__doc__}")
    ratios = {name: {} for name in runners if name != "prek"}
    for copy in copies:
        try:
            count, totals = measure(copy, work, runners, args)
        except NotJudged as error:
            print(f"  {copy.name:14} NOT TIMED: {str(error)[-600:]}", flush=True)
            continue
        row = f"  {copy.name:14}{count:3} commits   prek {totals['prek'] / count:6.2f} s"
        for name, of_projects in ratios.items():
            of_projects[copy.name] = ratio = totals["prek"] / totals[name]
            row += f"   {name} {totals[name] / count:6.2f} s {ratio:6.2f} times"
        print(row, flush=True)
    for name, of_projects in ratios.items():
        if values := of_projects.values():
            print(
                f"  {name}: geometric mean {statistics.geometric_mean(values):.2f} of "
                f"{len(values)}, from {min(values):.2f} ({min(of_projects, key=of_projects.get)}) "
                f"to {max(values):.2f}"
            )
    return len(ratios["lintkit"]) == len(copies)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", metavar="clone")
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--commits", type=int, default=10)
    parser.add_argument(
        "--seconds", type=float, default=60, help="time no further commit of a project after this"
    )
    parser.add_argument("--other", metavar="PROGRAM", help="another lintkit to time as well")
    parser.add_argument(
        "--no-warm-up", action="store_true", help="for a kept copy whose hooks have no caches"
    )
    parser.add_argument("--keep", metavar="FOLDER", help="keep the copies and caches there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(args.keep or scratch).resolve()
        runners = {"lintkit": Lintkit(LINTKIT, f"{folder}/.cache"), "prek": Prek()}
        if args.other:
            runners["other"] = Lintkit(args.other, f"{folder}/.other-cache")
        copies = [Copy(clone, folder) for clone in args.clones]
        complete = [report(copies, WORK[name], runners, args) for name in args.work]
    return not all(complete)


if __name__ == "__main__":
    sys.exit(main())
