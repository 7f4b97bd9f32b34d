"""Times the steps of action.yml on a pull request, with an empty cache and with a full one.

    python -m benchmarks.action REPOSITORY [--commit REV] [--config FILE] [--runs N]

The pull request is one commit of a real repository, checked out at depth 1 from a loopback
server. The scripts of action.yml really run. What GitHub's own actions would take is not counted:
setting up Python, and moving the cache over the network.
"""

import argparse
import os
import shlex
import statistics
import tempfile
from pathlib import Path

from tests.support.github_action import Runner
from tests.support.github_job import Project

_STEPS = ("plan", "install", "check")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=os.path.abspath, help="a clone with its history")
    parser.add_argument("--commit", default="HEAD", help="the commit to propose")
    parser.add_argument("--config", type=os.path.abspath, help="a lintkit.toml to use")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    for role in ("AUTHOR", "COMMITTER"):  # of the test merge
        os.environ |= {f"GIT_{role}_NAME": "GitHub", f"GIT_{role}_EMAIL": "test@example.invalid"}
    os.environ["PIP_NO_CACHE_DIR"] = "1"  # a hosted runner starts without one
    with tempfile.TemporaryDirectory() as folder:
        project = _propose(Path(folder), args.repository, args.commit)
        extra = shlex.join(["--config", args.config] if args.config else [])
        times = {"cold": [], "warm": [], "re-run": []}
        for run in range(args.runs):
            runner = Runner(Path(folder, f"runner-{run}"))
            times["cold"].append(_time(runner, project, extra))
            times["warm"].append(_time(runner, project, f"{extra} --no-cache"))
            times["re-run"].append(_time(runner, project, extra))
        project.github.close()
    print(f"Median seconds of {args.runs}. Warm: lintkit and its tools are cached, results not.")
    print(f"{'':8}" + "".join(f"{name:>9}" for name in (*_STEPS, "total")))
    for name, rows in times.items():
        medians = map(statistics.median, zip(*rows, strict=True))
        print(f"{name:8}" + "".join(f"{seconds:9.2f}" for seconds in medians))


def _propose(folder, repository, commit):
    project = Project(folder)
    head = project.work.git("-C", repository, "rev-parse", f"{commit}^{{commit}}")
    branches = f"{head}:refs/heads/topic", f"{head}^:refs/heads/master"
    project.work.git("-C", repository, "push", "--no-verify", str(project.origin.path), *branches)
    project.open_pull()
    return project


def _time(runner, project, extra):
    used = runner.use(project.pull_job(), args=extra)
    if used.outputs["verdict"] not in ("passed", "failed"):
        raise SystemExit(f"The action gave no verdict: {used.steps}")
    seconds = [used.steps[name].seconds for name in _STEPS]
    return *seconds, sum(seconds)


if __name__ == "__main__":
    main()
