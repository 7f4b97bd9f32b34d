"""black's excerpts beside its verdicts on whole files, for many edits in one run."""

from unittest import mock

from lintkit.config.load import ConfigFile, parse
from lintkit.engine.excerpts import Screen
from lintkit.engine.run import Options, run
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.model.edits import apply, split_lines
from lintkit.selection.compare import staged
from lintkit.tools.contract import Output
from tests.support.formatters import shared_context
from tests.support.tools import NO_BUILT_INS, preset


class BlackBench:
    def __init__(self, repo, version=None, args=()):
        self._repo = repo
        self._version = version
        self._args = list(args)

    def judge(self, edits):
        """For (base, text) pairs: the numbers of those that black is spared, and of those of them
        in which the whole file has a finding or an error. black itself judges the others."""
        names = {f"{number}.py": number for number in range(len(edits))}
        self._repo.commit({name: edits[number][0] for name, number in names.items()})
        self._repo.stage({name: edits[number][1] for name, number in names.items()})
        spared, screen = [], Screen.run

        def watched(self, workspace, paths):
            spared.extend(() if screen(self, workspace, paths).messages else paths)
            return Output()

        with mock.patch.object(Screen, "run", watched):
            assert not self._check().failures
        # With an argument that is not ordinary, black gets no excerpts.
        whole = self._check("--workers=1", paths=tuple(spared))
        wrong = {one.path for one in (*whole.findings, *whole.failures)}
        assert whole.failures or whole.checked.get("black", 0) == len(spared)
        return {names[name] for name in spared}, {names[name] for name in wrong}

    def formatted(self, texts):
        """What black makes of each text."""
        names = {f"{number}.py": text for number, text in enumerate(texts)}
        self._repo.commit(dict.fromkeys(names, b""))
        self._repo.stage(names)
        fixes = self._check("--workers=1").fixes
        return [
            apply(split_lines(text), fixes[name].edits) if name in fixes else text
            for name, text in names.items()
        ]

    def _check(self, *more, paths=None):
        table = preset("black", f"args = {[*self._args, *more]}", self._version)
        config = ConfigFile(parse((NO_BUILT_INS + table).encode(), "lintkit.toml"), None)
        context = shared_context()
        selection = staged(Index(Repository(str(self._repo.path))))._replace(paths=paths)
        return run(context, selection, config, Options(jobs=1, cache=False))
