"""Fixes one repository of many cases in every way that lintkit has, and compares the results."""

import collections
import contextlib
import random
from typing import NamedTuple

from tests.support import fixers
from tests.support.editor import Editor
from tests.support.github_job import Project
from tests.support.one_fix import oracle
from tests.support.one_fix.cases import make_cases

_ISORT, _BLACK, _FLAKE8 = "isort --profile=black", "black -q", "flake8 --select=F"
_PYUPGRADE = "pyupgrade --py311-plus"
_RUFF = "ruff check --fix --target-version=py311 --select="
_NEWEST_RUFF = (
    "ruff check --fix --target-version=py315 --select=F,UP,I001",
    "ruff format --target-version=py315",
)
_WHITE_SPACE = "trailing-whitespace", "end-of-file-fixer"
_RUFF_SETTINGS = '[lint.isort]\nrequired-imports = ["from __future__ import annotations"]\n'
# A job has a clone of its own, so it works out each fix anew.
_MOST_ON_GITHUB = 12
_FIX_ALL = ["source.fixAll"]


class Setup(NamedTuple):
    hooks: tuple[str, ...]
    built_in: str | None = None
    language: str = "Python"


SETUPS = {
    "isort, black": Setup((_ISORT, _BLACK, _FLAKE8), language="Python 3.15"),
    "ruff, ruff-format": Setup((f"{_RUFF}F,UP,I001", "ruff format")),
    "ruff, isort": Setup((f"{_RUFF}F401,UP", _ISORT)),
    "ruff, black": Setup((f"{_RUFF}F,UP,I", _BLACK)),
    "pyupgrade, isort, black": Setup((_PYUPGRADE, _ISORT, _BLACK, _FLAKE8)),
    "yapf, pyupgrade, trailing white space": Setup((_PYUPGRADE, _WHITE_SPACE[0]), "yapf"),
    "white space, ruff-format": Setup((*_WHITE_SPACE, "ruff format", _FLAKE8)),
    "ruff, ruff-format, Python 3.15": Setup(_NEWEST_RUFF, language="Python 3.15"),
    "ruff, isort, yapf": Setup((f"{_RUFF}F,UP", "isort"), "yapf"),
    "clang-format, white space": Setup(_WHITE_SPACE, "clang-format", "C++"),
}


class Trial:
    """Holds a repository in which the branch topic has the change, and master has the base."""

    def __init__(self, project, setup, cases):
        self._project, self._repo, self._cases = project, project.work, cases
        self.texts = {path: case.text for path, case in cases.items()}
        #: What `lintkit fix` makes of the texts, which the other ways must match.
        self.fixed = {}
        self.counts = collections.Counter(cases=len(cases))
        #: (path, what went wrong)
        self.faults = []
        files = fixers.config(*setup.hooks, built_in=setup.built_in, installed=True)
        files["ruff.toml"] = _RUFF_SETTINGS
        self._base = project.commit("master", files | {p: case.base for p, case in cases.items()})
        self._change = project.commit("topic", self.texts)

    def run(self, singly):
        """`singly` says how many files also go through the ways that take one file at a time."""
        report = self._repo.check().json
        self._fix(report)
        self._compare("the findings", _with_findings_applied(self.texts, report), self.fixed)
        self._compare("the patch", self._by_patch(), self.fixed)
        self._compare("fix --staged", self._by_fix_staged(), self.fixed)
        self._compare("run", self._by_run(), self.fixed)
        self._on_github()

        left = {path for path in self.texts for note in report["notes"] if f"{path}: " in note}
        unasked = self.fixed | {path: self.texts[path] for path in left}
        self.counts["left to you"] += len(left)
        self._compare("the fixing hook", self._by_hook(), unasked)
        for path, text in unasked.items():
            if path.endswith(".py") and oracle.reworded_old_statement(self._cases[path], text):
                self.faults.append((path, "a hook rewords an old statement"))
        paths = [path for path in self.texts if self.fixed[path] != self.texts[path]][:singly]
        self._compare("fix -", self._by_filter(paths), unasked)
        self._compare("the editor", self._by_editor(paths), unasked)

    def _fix(self, report):
        """Runs `lintkit fix` twice, and judges the result."""
        self._repo.lintkit("fix")
        self.fixed = self._on_disk()
        self.counts["fixed"] += sum(self.fixed[path] != text for path, text in self.texts.items())
        self.faults += oracle.harm(self._cases, self.fixed)

        self._repo.commit()
        later = self._repo.lintkit("fix", "--format=json").json
        self._compare("a second fix", self._on_disk(), self.fixed)
        for one in (*report["errors"], *later["errors"]):
            self.faults.append((one["path"], f"not judged: {one['message']}"))
        had = {(one["path"], one["message"]) for one in report["findings"]}
        for one in later["findings"]:
            path, message = one["path"], one["message"]
            if one["replacement"] is not None:
                self.faults.append((path, f"an edit is left: {message}"))
            if (path, message) not in had and oracle.is_about_old_code(self._cases[path], message):
                self.faults.append((path, f"an old message has become yours: {message}"))

    def _by_patch(self):
        self._reset()
        patch = self._repo.lintkit("check", "--format=patch").stdout
        self._repo.git("apply", "--allow-empty", stdin=patch)
        return self._on_disk()

    def _by_fix_staged(self):
        """Gives the staged texts. Every fourth file has an unstaged edit, which must be kept."""
        self._reset(staged=True)
        some = list(self._cases.items())[::4]
        working = {path: case._replace(text=case.working) for path, case in some}
        self._repo.write({path: case.text for path, case in working.items()})
        self._repo.lintkit("fix", "--staged")
        self._judge("unstaged work", working, self._on_disk(working))
        self._repo.git("checkout-index", "--all", "--force")
        return self._on_disk()

    def _by_run(self):
        self._reset(staged=True)
        self._repo.lintkit("run")
        return self._on_disk()

    def _by_hook(self):
        self._reset(staged=True)
        self._repo.lintkit("install", "--fix")
        self._repo.run("git", "commit", "-m", "change")
        unstaged = self._repo.git("diff", "--name-only").split()
        self.faults += [(path, "the index and the working file differ") for path in unstaged]
        return self._on_disk()

    def _by_filter(self, paths):
        self._reset()
        words = "fix", "-", "--stdin-filename"
        return {p: self._repo.lintkit(*words, p, stdin=self.texts[p]).stdout for p in paths}

    def _by_editor(self, paths):
        """Gives the texts after `source.fixAll`. Formatting does less, and must be harmless."""
        self._repo.lintkit("lsp", "--trust")
        results, formatted = {}, {}
        with Editor(self._repo.path) as editor:
            for path in paths:
                editor.type(path, text := self.texts[path].decode())
                results[path] = [text, *editor.actions(path, 0, _FIX_ALL).values()][-1].encode()
                formatted[path] = editor.formatted(path).encode()
        self._judge("formatting", self._cases, formatted)
        return results

    def _on_github(self):
        project = self._project
        job = project.pull_job(project.open_pull())
        paths = list(self.texts)[:_MOST_ON_GITHUB]
        report = job.report("--base=master", *paths)
        job.act("review", report)
        # Only some edits can be suggestions, so these have to be harmless rather than complete.
        suggested = {
            path: project.github.with_suggestions_applied(path, self.texts[path].decode()).encode()
            for path in {one["path"] for one in project.github.review_comments}
        }
        self._judge("suggestions", self._cases, suggested)
        job.act("autofix", report)
        self._repo.git("fetch", "--quiet", str(project.origin.path), "topic")
        self._repo.git("reset", "--quiet", "--hard", "FETCH_HEAD")
        self._compare("the style commit", self._on_disk(paths), self.fixed)

    def _reset(self, staged=False):
        self._repo.git("reset", "--quiet", "--hard", self._change)
        if staged:
            self._repo.git("reset", "--quiet", "--soft", self._base)

    def _on_disk(self, paths=None):
        return {path: (self._repo.path / path).read_bytes() for path in paths or self.texts}

    def _judge(self, way, cases, found):
        self.counts[way] += len(found)
        self.faults += [(p, f"{way}: {why}: {found[p]!r}") for p, why in oracle.harm(cases, found)]

    def _compare(self, way, found, expected):
        self.counts[way] += len(found)
        self.faults += [
            (p, f"{way} gives {text!r}") for p, text in found.items() if text != expected[p]
        ]


def _with_findings_applied(texts, report):
    lines = {path: text.splitlines(keepends=True) for path, text in texts.items()}
    edits = [one for one in report["findings"] if one["replacement"] is not None]
    for one in sorted(edits, key=lambda one: one["line"], reverse=True):
        lines[one["path"]][one["line"] - 1 : one["end_line"]] = [one["replacement"].encode()]
    return {path: b"".join(parts) for path, parts in lines.items()}


def trial(folder, name, seed, count, singly):
    """Returns counts of what was tried, and a description of each fault with its case."""
    setup = SETUPS[name]
    cases = make_cases(setup.language, random.Random(f"{name} {seed}"), count)
    project = Project(folder)
    with contextlib.closing(project.github):
        one = Trial(project, setup, cases)
        one.run(singly)
    return one.counts, [
        f"{name}, seed {seed}, {path}: {fault}\n  {cases.get(path)}\n  {one.fixed.get(path)}"
        for path, fault in one.faults
    ]
