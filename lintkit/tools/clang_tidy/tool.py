"""Runs clang-tidy, which is given sources and also speaks of the headers that they include."""

import functools
import os
import posixpath
import threading
from collections.abc import Callable, Collection, Sequence

from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.checkout.tree import Tree
from lintkit.config.settings import Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.git.work_tree import WorkTree
from lintkit.model.findings import Message
from lintkit.model.paths import some_of
from lintkit.model.patterns import Scope
from lintkit.model.reach import Reach
from lintkit.processes.context import Context
from lintkit.tools.clang_tidy.database import DATABASE, DEFAULT_BUILD, Database, path_in
from lintkit.tools.clang_tidy.file_kinds import can_be_included, is_source, shapes_the_build
from lintkit.tools.clang_tidy.fix_its import FixItsSeen, fixed_texts
from lintkit.tools.clang_tidy.fixer import Fixer
from lintkit.tools.clang_tidy.includers import Includers
from lintkit.tools.clang_tidy.messages import does_not_compile, message_of, without_notes
from lintkit.tools.clang_tidy.overlay import Overlay
from lintkit.tools.clang_tidy.program import NAME, ClangTidyProgram
from lintkit.tools.clang_tidy.reach import choose_sources
from lintkit.tools.clang_tidy.runner import Runner
from lintkit.tools.clang_tidy.settings import ClangTidySettings
from lintkit.tools.contract import (
    Batch,
    Compiler,
    Inputs,
    Output,
    Reached,
    Release,
    Traits,
    Workspace,
)

#: The analyzer takes minutes on a large source.
_TIMEOUT_FACTOR = 10
_UNSEEN_CHANGE = (
    "clang-tidy cannot tell which sources a change to {} reaches. To judge them all, configure "
    "the build again and run: lintkit check --all --only clang-tidy"
)
_NOT_IN_DATABASE = (
    "\n{} does not list this file, so it got the flags of its neighbour. Configure the build "
    "again, or set `database-only = true` to pass over the files that the build leaves out."
)


class ClangTidy(Compiler):
    """Judges each source with the commands of the compile database."""

    name = NAME
    settings: ClangTidySettings

    def __init__(
        self, context: Context, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        self._context = context
        self._own = own
        self._snapshot = snapshot
        self._root = snapshot.repo.root
        self._timeout = own.timeout or config.timeout * _TIMEOUT_FACTOR
        self._build = posixpath.normpath(own.build or DEFAULT_BUILD)
        self.scope = Scope(own.include, config.exclude, own.exclude, suffixes=CPP_SUFFIXES)
        #: An included file may have any name, so only the exclusions hold for it.
        self._not_excluded = Scope(None, config.exclude, own.exclude)
        self.settings = ClangTidySettings(own, snapshot)
        self.traits = Traits(
            reach=Reach.TREE,
            forgives="nothing" if own.old_problems == "fail" else "all",
            level=own.level,
        )
        self.fixer = Fixer(self, self._mend)
        self._lock = threading.Lock()
        self._runners: dict[str, Runner] = {}
        # The rest is about the change, and not about its bases.
        self._includers: Includers | None = None
        self._optional: set[str] = set()
        self._fix_its = FixItsSeen()

    @functools.cached_property
    def database(self) -> Database:
        """Gives the compile database. Raises `SetupError` if there is none to use."""
        return Database(self._snapshot, self._build)

    def release(self) -> Release:
        return self._program.release

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        # Only the compiler can tell what decides a source's messages, so the runner keeps them.
        return Inputs(str(id(self)), last=False)

    def reached(self, tree: Tree, covered: Sequence[str], touched: Collection[str]) -> Reached:
        submodules = tree.snapshot.listing.submodules
        touched = [path for path in touched if self._counts(path, tree)]
        unseen = [path for path in touched if shapes_the_build(path) or path in submodules]
        notes = [_UNSEEN_CHANGE.format(some_of(unseen))] if unseen else []
        covered = [path for path in covered if self._counts(path, tree)]
        included = set(filter(can_be_included, touched)).difference(unseen)
        # Without a build, a change to files that are not C or C++ must still get through.
        is_built = os.path.exists(os.path.join(self._root, self._build, DATABASE))
        if not covered and not any(is_built or path in self.scope for path in included):
            return Reached([], notes)
        includers = self._find_includers(tree, included)
        needed, optional = choose_sources(
            includers, set(covered), included, self.database, self.scope, self._own.database_only
        )
        if not tree.is_base:
            self._includers, self._optional = includers, optional
        return Reached(sorted(needed | optional), notes)

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        return [Batch([path], size) for path, size in tree.sizes(paths).items()]

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        [source], tree, cache = paths, workspace.tree, workspace.cache
        assert cache
        runner = self._runner(tree)
        answers = [runner.judge(source, one, cache) for one in self.database.commands(source)]
        diagnostics = [one for answer in answers for one in answer.diagnostics]
        files = (path_in(self._root, file) for answer in answers for file in answer.files)
        output = Output(read={source, *files})
        # An error with no place is about the command, and is the cause of the others.
        errors = (one.remark for one in diagnostics if one.is_error)
        error = min(errors, key=lambda one: bool(one.file), default=None)
        if error and (tree.is_base or source not in self._optional):
            advice = "" if source in self.database else _NOT_IN_DATABASE.format(self.database.name)
            output.not_judged[source] = does_not_compile(error, source, self._root, advice)
            # A base that does not compile still forgives the warnings that it gave, and no others.
            if not tree.is_base:
                return output
        is_judged = functools.cache(functools.partial(self._is_judged, tree))
        messages: dict[Message, Message] = {}
        fixes = []
        for one in diagnostics:
            if message := message_of(one, source, self._root, is_judged):
                messages.setdefault(without_notes(message), message)
                fixes.append((without_notes(message), one.fix))
        if not tree.is_base:
            # A source that cannot compile here has no say in a header's fix-its.
            self._fix_its.add(source, () if error else output.read, () if error else fixes)
        output.messages = list(messages.values())
        return output

    def _mend(
        self, tree: Tree, messages: Sequence[Message], was_asked_about: Callable[[str], bool]
    ) -> dict[str, bytes]:
        """Gives the texts with the fix-its of `messages` made."""
        assert self._includers
        readers = functools.cache(self._includers.sources_reaching)
        ordered = sorted(messages, key=lambda one: (one.path, one.line, one.column or 0))
        fixes = [self._fix_its.whole(without_notes(one), readers(one.path)) for one in ordered]
        overlay = self._runner(tree).overlay
        return fixed_texts(
            fixes, overlay, lambda path: self._is_judged(tree, path) and was_asked_about(path)
        )

    def _find_includers(self, tree: Tree, touched: Collection[str]) -> Includers:
        database, takes_unlisted = self.database, not self._own.database_only
        sources = {
            path: database.commands(path) if path in database else []
            for path in tree.listing.files
            if path in database or (takes_unlisted and is_source(path) and path in self.scope)
            if self._counts(path, tree)
        }
        flags = [*self._program.flags, *self.settings.flags()]
        return Includers(self._runner(tree).overlay, sources, flags, touched)

    def _is_judged(self, tree: Tree, path: str) -> bool:
        return tree.is_file(path) and path in self._not_excluded and self._counts(path, tree)

    def _counts(self, path: str, tree: Tree) -> bool:
        """Tells the project's own files from those of a build folder that git does not ignore."""
        return not (path in tree.snapshot.untracked and path.startswith(f"{self._build}/"))

    @functools.cached_property
    def _program(self) -> ClangTidyProgram:
        return ClangTidyProgram(self._context, self._own, self._snapshot)

    @functools.cached_property
    def _disk(self) -> Tree:
        is_disk = type(self._snapshot) is WorkTree  # an editor's unsaved text is not on the disk
        return Tree(self._snapshot if is_disk else WorkTree(self._snapshot.repo), None)

    def _runner(self, tree: Tree) -> Runner:
        with self._lock:
            if tree.identity not in self._runners:
                overlay = Overlay(self._context, tree, self._disk, self._snapshot, self._build)
                runner = Runner(self._context, self._program, overlay, self._timeout)
                self._runners[tree.identity] = runner
            return self._runners[tree.identity]
