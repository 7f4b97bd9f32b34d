"""Times each way of calling lintkit with presets, at a size and at ten times that size.

Usage: python -m benchmarks.interfaces [CASE...]

The config has black, flake8 and codespell. Every file has old problems for all three, and the
change gives each one new difference. So each tool runs on both sides. No verdict is cached.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.peers import forget_verdicts
from tests.support.editor import Editor, lines
from tests.support.github_job import Project
from tests.support.repo import LINTKIT
from tests.support.tools import config, preset

CONFIG = config(preset("black"), preset("flake8", 'args = ["--select=F"]'), preset("codespell"))
FILES = (10, 100)
LINES = (400, 4000)


def old_text(name, length=40):
    body = "def {}_{}(a):\n    return a+unknown  # teh\n\n\n"
    return "".join(body.format(name, n) for n in range(length // 4)) + "old = 1\n"


def change(project, size):
    """Staged, on the branch topic."""
    files = {f"p/f{n}.py": old_text(f"f{n}") for n in range(size)}
    project.commit("master", CONFIG | files)
    project.work.git("switch", "--quiet", "--create", "topic")
    project.work.stage({path: f"{text}new=1\n" for path, text in files.items()})
    project.work.check("--all", "--only=codespell")  # makes the checkout
    return project.work


def timed(status, run, *command):
    forget_verdicts()
    began = time.perf_counter()
    done = run(*command)
    assert done.status == status, done
    return time.perf_counter() - began


def check(project, size):
    return timed(1, change(project, size).lintkit, "check")


def fix(project, size):
    return timed(0, change(project, size).lintkit, "fix")


def debt(project, size):
    return timed(0, change(project, size).lintkit, "debt")


def commit_hook(project, size, *options):
    repo = change(project, size)
    repo.lintkit("install", *options)
    return timed(0 if options else 1, repo.run, "git", "commit", "--message=change")


def commit_hook_that_fixes(project, size):
    return commit_hook(project, size, "--fix")


def action_step(project, size):
    change(project, size)
    project.commit("topic")
    return timed(1, project.pull_job(project.open_pull()).lintkit, "check")


def splitting_a_file(project, size):
    first, second = old_text("first", size), old_text("second", size)
    project.work.branch(CONFIG | {"a.py": first + second}, {"a.py": first, "b.py": second})
    return timed(0, project.work.lintkit, "check")


def editor(project, size):
    """The second edit."""
    text = old_text("f", size)
    project.work.branch(CONFIG | {"a.py": text})
    project.work.lintkit("lsp", "--trust")
    with Editor(project.work.path) as session:
        session.edit("a.py", f"{text}first=1\n")
        began = time.perf_counter()
        assert lines(session.edit("a.py", f"{text}second=1\n")) == [size + 2]
        return time.perf_counter() - began


def main():
    by_files = check, fix, debt, commit_hook, commit_hook_that_fixes, action_step
    cases = dict.fromkeys(by_files, FILES) | dict.fromkeys((splitting_a_file, editor), LINES)
    os.environ.pop("CI", None)
    os.environ["PATH"] = os.path.dirname(LINTKIT) + os.pathsep + os.environ["PATH"]
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.invalid"}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"

        def measure(case, size):
            project = Project(Path(tempfile.mkdtemp(dir=folder)))
            try:
                return case(project, size)
            finally:
                project.github.close()

        measure(check, 1)  # installs the tools
        for case, sizes in cases.items():
            if not sys.argv[1:] or case.__name__ in sys.argv[1:]:
                times = (f"{size:8}:{measure(case, size):6.2f} s" for size in sizes)
                print(f"{case.__name__.replace('_', ' '):24}", *times, flush=True)


if __name__ == "__main__":
    main()
