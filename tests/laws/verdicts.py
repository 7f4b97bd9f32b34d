"""Runs lintkit and a runner of hooks, and reads what each of them said."""

import re
from typing import NamedTuple

from tests.support.repo import BIN, LINTKIT

_HEADING = re.compile(r"(?m)^.*?\.{3,}(?:\(.*\))?(Passed|Failed|Skipped)$")
_ABOUT_THE_RUN = re.compile(r"- (hook id: |exit code: |duration: |files were modified).*")


class FailedHook(NamedTuple):
    id: str
    wrote: bool
    #: What it printed, without blank lines.
    lines: list[str]


class RunnerVerdict(NamedTuple):
    fails: bool
    #: In the order in which they ran.
    failed: list[FailedHook]
    output: str

    @property
    def on_the_change(self):
        """Lists the failed hooks that saw the change as it is, before another hook rewrote it."""
        writers = [at for at, hook in enumerate(self.failed) if hook.wrote]
        return self.failed[: writers[0] + 1] if writers else self.failed


class LintkitVerdict(NamedTuple):
    status: int
    findings: list[dict]
    errors: list[dict]

    @property
    def fails(self):
        return self.status != 0

    @property
    def failed(self):
        """Names the checks that fail the change, or that could not judge it."""
        fatal = [finding for finding in self.findings if finding["level"] == "error"]
        return {one["check"] for one in fatal + self.errors}


def ask_runner(repo, runner, all_files, env=None, hook=None):
    """Runs pre-commit or prek on what is staged, or on all files. Its hooks may write."""
    options = ([hook] if hook else []) + (["--all-files"] if all_files else [])
    done = repo.run(BIN / runner, "run", "--color=never", *options, env=env)
    parts = _HEADING.split(done.out)
    failed = []
    for status, text in zip(parts[1::2], parts[2::2], strict=True):
        if status == "Failed" and (name := re.search(r"- hook id: (.*)", text)):
            lines = [line.strip() for line in text.split("\n")]
            printed = [line for line in lines if line and not _ABOUT_THE_RUN.fullmatch(line)]
            printed = [line for line in printed if not line.startswith(("[INFO]", "[WARNING]"))]
            failed.append(FailedHook(name[1], "- files were modified" in text, printed))
    assert done.status == 0 or "Failed" in parts[1::2], done
    return RunnerVerdict(done.status != 0, failed, done.all)


def ask_lintkit(repo, all_files, program=LINTKIT, shortcuts=True, env=None, hook=None):
    """Runs `lintkit check` on what is staged, or on all files."""
    options = ["--all" if all_files else "--staged"] + ([] if shortcuts else ["--no-cache"])
    options += [f"--only={hook}"] if hook else []
    switch = {} if shortcuts else {"LINTKIT_NO_SHORTCUTS": "1"}
    done = repo.run(program, "check", "--format=json", *options, env=(env or {}) | switch)
    if not done.stdout or "bug in lintkit" in done.all:
        return LintkitVerdict(-1, [], [{"check": "lintkit", "path": None, "message": done.all}])
    return LintkitVerdict(done.status, done.json["findings"], done.json["errors"])
