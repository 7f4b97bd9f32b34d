"""Makes the server's runs in one clone, and keeps its tools warm between them.

Each run reads git and the config afresh, so none can be about another branch than is checked out.
"""

import contextlib
import gc
import posixpath
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lintkit.config.load import ConfigFile, load
from lintkit.config.settings import TOOL_CONFIGS
from lintkit.editor import buffer
from lintkit.editor.buffer import Judgement
from lintkit.editor.trust import Commands, commands_of, without_commands
from lintkit.editor.watch import Watch
from lintkit.engine.failures import failure
from lintkit.engine.run import Options, run
from lintkit.git import trust
from lintkit.git.repository import Repository
from lintkit.git.unsaved import Unsaved
from lintkit.git.work_tree import WorkTree
from lintkit.model.findings import Failure, Finding
from lintkit.model.paths import folders_above
from lintkit.processes.context import Context
from lintkit.selection import compare
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Tool
from lintkit.tools.registry import build_tools

#: Other tools do not wait for one that has taken longer than this.
_QUICK_SECONDS = 1


class Remembered(NamedTuple):
    """Holds what slower tools said of an earlier text of a file, and that text."""

    judgement: Judgement
    text: bytes


class Clone:
    def __init__(self, root: str) -> None:
        self.root = root
        #: The commands that were left out because the user has not been asked about them.
        self.unanswered: frozenset[Commands] = frozenset()
        self._context = Context()
        self._watch = Watch(root)
        self._lock = threading.Lock()
        self._is_closed = False
        self._is_quick: dict[str, bool] = {}

    def judge(self, path: str, content: bytes, wanted: Callable[[Tool], bool]) -> Judgement:
        """Judges an unsaved text against the same base as `lintkit check`."""

        def work(context: Context, repo: Repository) -> Judgement:
            selection, config_file = self._select(Unsaved(repo, path, content), path)
            return buffer.judge(context, selection, config_file, Options(), note_settings)

        def note_settings(tool: Tool) -> bool:
            folders = folders_above(posixpath.dirname(path))
            names = list(filter(None, tool.settings.file_names()))
            self._watch.add(posixpath.join(folder, name) for folder in folders for name in names)
            return wanted(tool)

        judgement = self._attempt(work, lambda failed: Judgement(failures=(failed,)))
        self._is_quick |= {name: took < _QUICK_SECONDS for name, took in judgement.seconds.items()}
        return judgement

    def is_quick(self, tool: Tool) -> bool:
        """Tells whether a tool is a formatter, or was quick when it last judged a single file."""
        was_quick = buffer.is_for_file(tool) and self._is_quick.get(tool.name, False)
        return was_quick or buffer.formats_file(tool)

    def prepare_commit(self, path: str, content: bytes) -> None:
        """Caches what the commit hook will ask for. Its base is HEAD, which may be further on."""

        def work(context: Context, repo: Repository) -> None:
            selection, config_file = self._select(Unsaved(repo, path, content), path, "HEAD")
            buffer.judge(context, selection, config_file, Options(), buffer.is_for_file)

        self._attempt(work, lambda _: None)

    def judge_project(self, saved_path: str) -> dict[str, Remembered]:
        """Runs the project tools on the disk's files. What has no place goes to `saved_path`."""

        def work(context: Context, repo: Repository) -> dict[str, Remembered]:
            selection, config_file = self._select(WorkTree(repo), saved_path)
            tools = build_tools(context, config_file.config, selection.snapshot)
            if not (names := [tool.name for tool in tools if buffer.is_for_project(tool)]):
                return {}
            result = run(context, selection, config_file, Options(only=names))
            by_path: dict[str, list[Finding]] = {saved_path: []}
            for finding in result.findings:
                by_path.setdefault(finding.path or saved_path, []).append(finding)
            return {
                path: Remembered(
                    Judgement(
                        tuple(findings), tuple(result.failures if path == saved_path else ())
                    ),
                    result.texts.get(path, b""),
                )
                for path, findings in by_path.items()
            }

        return self._attempt(
            work, lambda failed: {saved_path: Remembered(Judgement(failures=(failed,)), b"")}
        )

    def answer(self, commands: frozenset[Commands], is_trusted: bool) -> None:
        """Records whether the user lets an editor run these commands."""
        with self._opened() as repo:
            for one in commands:
                trust.record(repo, one.digest, is_trusted)

    def has_moved_on(self) -> bool:
        """Tells whether a branch or a setting has changed. If so, the tools are started anew."""
        if has_changed := self._watch.has_changed():
            self.restart()
        return has_changed

    def restart(self) -> None:
        """Stops the tools, and forgets those that could not be installed."""
        with self._lock:
            old, self._context = self._context, self._context if self._is_closed else Context()
        old.close()
        # Warm tools and their context refer to each other, and hold pipes and sockets. Python would
        # collect them only when memory grows, by which time the descriptors may have run out.
        del old
        gc.collect()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self._context.close()

    def _select(
        self, snapshot: WorkTree, path: str, base: str | None = None
    ) -> tuple[Selection, ConfigFile]:
        repo = snapshot.repo
        # A config holds once it is saved: half a version must not be installed.
        saved = WorkTree(repo) if path.rpartition("/")[2] in TOOL_CONFIGS else snapshot
        config_file = load(saved)
        config = config_file.config
        self._watch.add(config.version_files())
        selection = compare.since(snapshot, base or config.base)
        needed = commands_of(selection, config)
        answers = trust.answers(repo) if needed else {}
        if base is None:
            to_ask = commands_of(selection._replace(snapshot=saved), config)
            self.unanswered = frozenset(one for one in to_ask if one.digest not in answers)
        is_trusted = all(answers.get(one.digest) for one in needed)
        return selection, config_file if is_trusted else without_commands(config_file)

    def _attempt[T](
        self, work: Callable[[Context, Repository], T], instead: Callable[[Failure], T]
    ) -> T:
        """Does `work`, and again if its tools were stopped under it. A fault goes to `instead`."""
        while True:
            context = self._context
            try:
                with self._opened() as repo:
                    self._watch.start(repo)
                    outcome = work(context, repo)
            except Exception as error:
                outcome = instead(failure("lintkit", None, error))
            if context is self._context:
                return outcome

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Repository]:
        repo = Repository(self.root)
        with contextlib.closing(repo.objects):
            yield repo
