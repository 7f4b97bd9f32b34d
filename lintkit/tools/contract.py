"""Says what every tool is to the engine: it takes files, and gives rewritten files and messages.

A tool knows nothing of bases, or of which problems are yours. Formatters, linters, hooks and
lintkit's own rules all meet this contract.
"""

import abc
import enum
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from lintkit.checkout.tree import Tree
from lintkit.checkout.workspace import Workspace as Workspace
from lintkit.git.objects import READ_LIMIT
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Level, Message
from lintkit.model.patterns import Scope
from lintkit.model.reach import Reach
lazy from lintkit.checkout.world import World
lazy from lintkit.tools.excerpts.excerpts import Excerpts


class Batching(enum.Enum):
    """Says how a tool's files are shared among its calls."""

    FILE = enum.auto()  # a call for each file
    BATCHES = enum.auto()  # several calls at once, each with many files
    SERIAL = enum.auto()  # one call, unless the names do not fit in a command
    PROJECT = enum.auto()  # one call with every file that it covers, when any of them changed
    UNNAMED = enum.auto()  # one call that names no file, when any that it covers changed


class Traits(Struct, frozen=True, kw_only=True):
    """Holds all that the engine has to know of a tool before running it."""

    #: A rule passes over what is not text in silence. A hook is chosen and called as its runner
    #: would, so it gets links, submodules and binary files too.
    kind: Literal["tool", "rule", "hook"] = "tool"
    #: It reads and writes files in the private checkout. The others are given text.
    in_checkout: bool = False
    batching: Batching = Batching.FILE
    reach: Reach = Reach.FILE
    #: What it is expected to write: nothing, a formatter's edits, or any others.
    edits: Literal["none", "layout", "any"] = "none"
    #: It is a linter's `fixer`, so it runs only where the linter has something against the change.
    is_fixer: bool = False
    #: Which of the problems that the base had too do not fail the change.
    forgives: Literal["all", "edits", "nothing"] = "all"
    level: Level = "error"
    #: It runs even when nothing that it covers changed.
    always_runs: bool = False
    #: It is given the paths of deleted files too.
    takes_deleted: bool = False
    #: The largest file that it takes, in bytes. The largest real sources are about half of this.
    size_limit: int = 16 * 2**20
    #: Its edits must leave a syntax tree as it is. Otherwise they must leave it valid.
    keeps_meaning: bool = False
    #: A file that it leaves empty is its result, and no accident of a redirection.
    may_empty_files: bool = False
    #: The suffix of the language that it takes every file for, whatever the file's name.
    language: str = ""
    #: Tells a person how to get past text that it cannot rewrite safely.
    way_out: str = "Rewrite the line, or exclude the file."

    @property
    def is_project_wide(self) -> bool:
        """Tells whether one call judges the project, however few files changed."""
        return self.batching in (Batching.PROJECT, Batching.UNNAMED)

    @property
    def is_by_file(self) -> bool:
        """Tells whether its output for a file is the same whichever others it is given."""
        return self.reach is Reach.FILE or self.batching is Batching.FILE

    @property
    def takes_any_file(self) -> bool:
        """Tells whether it is given links, submodules and binary files too."""
        return self.kind == "hook" and self.in_checkout


RULE = Traits(kind="rule", size_limit=READ_LIMIT)  # with no `include`, a rule meets data files too


class Ending(enum.IntEnum):
    """Says how the worst of a tool's calls ended, which bears on whether to trust its writes."""

    PASSED = 0
    FAILED = 1
    CRASHED = 2


class Output(Struct, omit_defaults=True):
    """Holds what one or more calls of a tool gave."""

    #: The new text of each file that it changed or created.
    rewritten: dict[str, bytes] = {}
    #: What it said, in the order in which it said it.
    messages: list[Message] = []
    #: The files that are not text, and so were not given to it.
    skipped: list[str] = []
    not_judged: dict[str, Refusal] = {}
    #: Why it judged no file at all.
    error: LintkitError | None = None
    ending: Ending = Ending.PASSED
    #: The files that it judged, if it follows includes.
    read: set[str] = set()
    #: The executable ones of the files that it created.
    executables: set[str] = set()
    #: The files that it created, and that are wanted only together with its edits to others.
    by_products: set[str] = set()

    @property
    def is_complete(self) -> bool:
        """Tells whether the tool judged all that it was given."""
        return not self.error and not self.not_judged

    @property
    def fails(self) -> bool:
        """Tells whether the tool objected to something, or could not judge it."""
        return not self.is_complete or any(one.level == "error" for one in self.messages)

    def add(self, *others: Output) -> None:
        """Takes in what other calls of the same tool gave."""
        # Two sources that include one header both bring its messages.
        known = set(self.messages)
        for other in others:
            if other.messages:
                self.messages += [
                    one for one in other.messages if one.kind == "line" or one not in known
                ]
                known.update(other.messages)
            self.rewritten |= other.rewritten
            self.skipped += other.skipped
            self.not_judged |= other.not_judged
            self.error = self.error or other.error
            self.ending = max(self.ending, other.ending)
            self.read |= other.read
            self.executables |= other.executables
            self.by_products |= other.by_products


class Batch(NamedTuple):
    """Names the files of one call."""

    paths: Sequence[str]
    #: Roughly how long the call takes, in a unit of the tool's own. The longest start first.
    work: float = 0


class Inputs(NamedTuple):
    """Holds all that decides a tool's output, besides the files that its reach takes in."""

    shared: str = ""
    #: What holds for one file alone, such as the style of its folder.
    of_path: Mapping[str, str] = {}
    #: They tell it all, so the output may be kept for later runs.
    last: bool = True


class Release(NamedTuple):
    """Says which program runs."""

    version: str = ""  # empty if nothing tells it
    origin: str = ""  # where it comes from, in words


class Settings:
    """Knows a tool's settings in one snapshot. This base class is for a tool that has none."""

    #: Names the program, so that a tool is still known when a change gives it another name.
    program: object = None

    def file_names(self) -> frozenset[str]:
        """Lists the names of the files that the settings may come from, in any folder."""
        return frozenset()

    def paths(self) -> list[str]:
        """Lists the files that a checkout must have for the tool to find these settings."""
        return []

    def of(self, path: str) -> object:
        """Gives the version and settings for `path`. A change to them has the file judged."""
        return None

    def origin(self, path: str) -> str:
        """Says in words where the settings for `path` come from."""
        return "the config"


class Tool(abc.ABC):
    """Judges or rewrites files, with the settings of one snapshot."""

    name: str
    #: Other names that `--only` and `--skip` know it by.
    aliases: tuple[str, ...] = ()
    #: What a report should say about its declaration, such as a key that has no effect.
    notes: tuple[str, ...] = ()
    #: The files that it covers.
    scope: Scope
    traits: Traits
    settings: Settings = Settings()
    #: For a linter, the tool that mends what it finds.
    fixer: Tool | None = None

    @abc.abstractmethod
    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        """Makes one call. The engine finds what that wrote to the checkout.

        Raises `Refusal` if it did not judge these files, and `SetupError` if it can judge none.
        """

    @abc.abstractmethod
    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        """Says what its output for `paths` is cached by, after installing it if need be."""

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        """Shares `paths` among calls. It may leave out files that it cannot object to."""
        return [Batch([path]) for path in paths]

    def world(self) -> World:
        """Says what a tool in the checkout gets there besides the files that are judged."""
        raise NotImplementedError(f"{self.name} does not run in the checkout")

    def excerpts(self, paths: Sequence[str]) -> Excerpts | None:
        """Gives a way to format only the changed parts of these files, if it has one."""
        return None

    def release(self) -> Release:
        """Says which program runs, after installing it if need be."""
        return Release()


class Reached(NamedTuple):
    """Names the sources that a change reaches, and says what no source can show of it."""

    paths: list[str]
    notes: Sequence[str] = ()


class Compiler(Tool):
    """Judges an included file through the sources that include it, as clang-tidy does."""

    @abc.abstractmethod
    def reached(self, tree: Tree, covered: Sequence[str], touched: Collection[str]) -> Reached:
        """Lists what to give it so that `covered` is judged, and all that `touched` bears on."""


class FixIts(Tool):
    """Makes the edits that came with a linter's messages. Each is yours, and is made whole."""

    @abc.abstractmethod
    def choose(
        self, tree: Tree, messages: Sequence[Message], may_edit: Callable[[str], bool]
    ) -> list[str]:
        """Settles that it mends these messages and no others, and lists the files to rewrite."""


#: The files that each tool is given. That may be none, for a hook that always runs.
type Calls = Mapping[Tool, Sequence[str]]
