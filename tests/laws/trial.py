"""Checks the laws on a series of changes to one generated project.

The changes share lintkit's cache, so each of them meets what the earlier ones left there.
"""

import random
import re
from pathlib import Path
from typing import NamedTuple

from tests.laws.hooks import KINDS
from tests.laws.project import Project
from tests.laws.verdicts import ask_lintkit, ask_runner
from tests.support.hooks import HOOK_FILE
from tests.support.repo import LINTKIT

CHANGES = 10


class Case(NamedTuple):
    """Holds one change, and what came of it."""

    title: str
    runner_fails: bool
    lintkit_fails: bool
    #: Each law that it breaks, and the evidence.
    broken: dict[int, str]


class Trial:
    """Gives the same cases for the same seed. Each is left in the repository until the next."""

    project_type = Project

    def __init__(self, seed, folder, runner="pre-commit", lintkit=LINTKIT, laws=(1, 2, 3, 4)):
        self._seed, self._runner, self._lintkit, self._laws = seed, runner, lintkit, laws
        self._random = random.Random(seed)
        self._project = self.project_type(Path(folder, f"seed-{seed}"), self._random)
        self._repo = self._project.repo

    def cases(self, count=CHANGES):
        self._commit_base()
        for number in range(1, count + 1):
            steps = self._project.change()
            all_files = self._random.random() < 0.2
            if not all_files and self._random.random() < 0.15:
                self._project.add_fault()
                steps.append("an unstaged fault")
            kinds = [hook["name"] for hook in self._project.hooks]
            title = (
                f"seed {self._seed}, change {number}, {'all files' if all_files else 'staged'}: "
                f"{', '.join(steps)} under {', '.join(kinds)}"
            )
            case = self._judge(title, all_files)
            yield case
            if self._random.random() < 0.3 and not case.runner_fails:
                self._project.commit()
            self._project.reset()

    def _commit_base(self):
        """Lets the fixers and generators do their work, and gives some bases old problems."""
        self._repo.git("add", "--all")
        ask_runner(self._repo, self._runner, all_files=True)
        for _ in range(self._random.choice((0, 0, 0, 3, 8))):
            self._project.add_fault()
        self._repo.git("add", "--all")
        self._project.commit()

    def _judge(self, title, all_files):
        ours = ask_lintkit(self._repo, all_files, self._lintkit)
        broken = {}
        if 4 in self._laws:
            plain = ask_lintkit(self._repo, all_files, self._lintkit, shortcuts=False)
            if plain != ours:
                broken[4] = f"with shortcuts: {ours}\nwithout: {plain}"
        theirs = ask_runner(self._repo, self._runner, all_files)
        evidence = f"{ours}\n{theirs.output}"
        if theirs.fails and not ours.fails and (all_files or not self._may_be_old(theirs)):
            broken[1] = evidence
        if ours.status < 0 or (ours.fails and not theirs.fails):
            broken[2] = evidence
        if 3 in self._laws and (lost := self._vanished(theirs, ours, all_files)):
            broken[3] = f"not shown: {lost}\n{evidence}"
        return Case(title, theirs.fails, ours.fails, broken)

    def _may_be_old(self, theirs):
        """Tells whether the base is not clean, and the failures are of a sort that is forgiven."""
        can_be_forgiven = all(
            hook.wrote or self._kind(hook).is_understood for hook in theirs.on_the_change
        )
        return can_be_forgiven and self._base_fails()

    def _kind(self, failed):
        return next(KINDS[hook["name"]] for hook in self._project.hooks if hook["id"] == failed.id)

    def _base_fails(self):
        """Runs the staged list of hooks on all of the base, and then stages the change again."""
        staged = self._repo.git("write-tree")
        self._repo.git("read-tree", "-u", "--reset", "HEAD")
        self._repo.git("checkout", staged, "--", HOOK_FILE, *self._scripts())
        fails = ask_runner(self._repo, self._runner, all_files=True).fails
        self._repo.git("read-tree", "-u", "--reset", staged)
        return fails

    def _scripts(self):
        names = [hook["name"] for hook in self._project.hooks]
        return [f"ci/{name}" for name in names if KINDS[name].language == "sh"]

    def _vanished(self, theirs, ours, all_files):
        """Lists what failing hooks printed under the runner, and lintkit has no reason to drop."""
        shown = "\n".join(one["message"] for one in ours.findings + ours.errors)
        lost = []
        for hook in theirs.on_the_change:
            kind = self._kind(hook)
            if kind.prints_by_batch or hook.wrote or kind.command.startswith("ruff format"):
                continue
            # Each fault has a name of its own, which every tool's message about it repeats.
            form = r"(?:undefined|unused|bad)_\d+" if kind.is_understood else r"\w+_\d+(?= =)"
            # ruff also quotes the lines around a message, which is noise.
            lines = [line for line in hook.lines if not re.match(r"\d* *[|+-]", line)]
            for name in sorted(set(re.findall(form, "\n".join(lines)))):
                is_old = kind.is_understood and not all_files and self._base_has(name)
                if name not in shown and not is_old:
                    lost.append(name)
        return lost

    def _base_has(self, name):
        return self._repo.run("git", "grep", "--quiet", "--word-regexp", name, "HEAD").status == 0
