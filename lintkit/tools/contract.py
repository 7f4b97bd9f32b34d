"""What every tool is to the engine: it takes files, and gives rewritten files and messages.

A tool knows nothing of bases, or of which problems are yours.
"""

import abc
import enum
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from lintkit.model.check import Check
from lintkit.model.errors import LintkitError
from lintkit.model.findings import Finding, Level

if TYPE_CHECKING:
    from lintkit.checkout.checkout import Checkout
    from lintkit.checkout.tree import Tree


class Depends(enum.Enum):
    """What a tool's output for a file can depend on, which is what it is cached by."""

    FILE = enum.auto()  # the file, and `Tool.inputs`
    TREE = enum.auto()  # every file
    REPOSITORY = enum.auto()  # every file, git's HEAD, branch and merge, and the date
    ANYTHING = enum.auto()  # so it is never cached


class Leftover(Struct, frozen=True):
    """What a failing call printed besides its messages."""

    lines: tuple[str, ...]
    finding: Finding  # its whole output, for when the base did not print those lines


class Output(Struct):
    """What one or more calls of a tool gave."""

    rewritten: dict[str, bytes] = {}
    #: What it said with a place. Line 0 is the file as a whole.
    messages: list[Finding] = []
    #: The whole output of each call that failed without a message.
    complaints: list[Finding] = []
    leftovers: list[Leftover] = []
    #: The files that are not text, and so were not given to it.
    skipped: list[str] = []
    #: What was not judged, by path. The empty path stands for all.
    refusals: dict[str, LintkitError] = {}
    #: A call ended with a failing status, or even with a traceback. Either bears on its writes.
    has_failed: bool = False
    has_crashed: bool = False

    def add(self, *others: "Output") -> None:
        # Two sources that include one header both bring its messages.
        known = set(self.messages)
        for other in others:
            self.rewritten |= other.rewritten
            self.messages += [message for message in other.messages if message not in known]
            known.update(other.messages)
            self.complaints += other.complaints
            self.leftovers += other.leftovers
            self.skipped += other.skipped
            self.refusals |= other.refusals
            self.has_failed |= other.has_failed
            self.has_crashed |= other.has_crashed


class Workspace(NamedTuple):
    """The files that a tool is given. They are on the disk only if it needs a checkout."""

    tree: "Tree"
    checkout: "Checkout | None"


class Tool(Check):
    """Another program, with the settings of one snapshot."""

    #: Other names that `--only` and `--skip` know it by.
    aliases: tuple[str, ...] = ()
    level: Level = "error"
    #: It reads and rewrites files in the private checkout.
    needs_checkout = False
    #: It is expected to rewrite files. Any tool may.
    rewrites = False
    #: Its edits must leave a syntax tree as it is. Otherwise they must leave it valid.
    keeps_meaning = False
    #: How to get past text that it cannot rewrite safely.
    way_out = "Rewrite the line, or exclude the file."
    #: It runs once, on all that it covers, when any of that changed.
    is_project_wide = False
    #: It runs even when nothing that it covers changed.
    always_runs = False
    #: It is given links, submodules and binary files too.
    takes_any_file = False
    #: A batch that crashes may be run again in halves.
    can_be_halved = True
    #: It is known to read and write no source but those that it is given.
    keeps_to_its_files = False
    #: What it does to a file does not depend on which others it is given.
    judges_files_apart = True
    #: Nobody told lintkit the form of its messages, so the lines after one may be about anything.
    has_unknown_output = False
    #: For a linter, the tool that mends what it finds.
    fixer: "Tool | None" = None

    @abc.abstractmethod
    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        """One call. What it writes to the checkout is found by the engine.

        Raises `Refusal` if it did not judge these files, and `SetupError` if it can judge none.
        """

    def suspects(self, tree: "Tree", paths: list[str]) -> list[str]:
        """Those of `paths` that it could object to. If there are none, it is not started."""
        return paths

    def batches(self, tree: "Tree", paths: Sequence[str], cores: int) -> list[Sequence[str]]:
        """The paths of each call."""
        return [[path] for path in paths]

    def duration(self, files: int) -> float:
        """Roughly how long a call takes, in a unit of its own. The longest start first."""
        return files

    def depends(self) -> Depends:
        return Depends.FILE

    def inputs(self, tree: "Tree") -> str:
        """What else in `tree` can decide its output for a file, beyond what `cache_key` holds."""
        return ""

    def tells_old_from_new(self) -> bool:
        """Whether its run on a base can be trusted to have seen the base alone."""
        return True

    def extras(self) -> list[str]:
        """The ignored paths and submodules that it needs in the checkout."""
        return []

    @abc.abstractmethod
    def setting_files(self) -> frozenset[str]:
        """Names of the files that it reads settings from, in any folder."""

    def setting_paths(self) -> list[str]:
        """The files of its snapshot that it must find in a checkout to have its settings."""
        return []

    @abc.abstractmethod
    def settings(self, path: str) -> object:
        """Its version and settings for `path`. Where a change alters this, the file is judged."""

    @abc.abstractmethod
    def settings_origin(self, path: str) -> str:
        """Where the settings for `path` come from, in words."""

    @abc.abstractmethod
    def version(self) -> str:
        """The version that runs, installed first if need be."""

    @abc.abstractmethod
    def origin(self) -> str:
        """Where the program that runs comes from, in words."""
