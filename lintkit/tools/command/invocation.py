"""How a command is run, and how what it gives is read."""

import enum
from typing import Literal

from msgspec import Struct

from lintkit.model.findings import Level
from lintkit.tools.presets.preset import Preset

#: A tool that judges a whole project in one call gets this many times `timeout`.
PROJECT_TIMEOUT_FACTOR = 10


class Batching(enum.Enum):
    FILE = enum.auto()  # one for each file, which is at `{path}` and on the standard input
    BATCHES = enum.auto()  # several at once, with the files at `{paths}`
    SERIAL = enum.auto()  # one, unless the names do not fit a command
    PROJECT = enum.auto()  # one, with every file that it covers at `{paths}`, if it has that


class Invocation(Struct, frozen=True, kw_only=True):
    #: What an error calls it, such as `tools.black.format`.
    label: str
    #: As the config has it.
    command: tuple[str, ...]
    #: lint: it prints messages. format: it rewrites files, or fails to. fix: it rewrites files,
    #: and its linter says what is left. hook: it may do any of that, and its status decides.
    role: Literal["lint", "format", "fix", "hook"]
    batching: Batching
    timeout: float
    level: Level = "error"
    #: What picks its release, such as its requirements. Another one is a change of settings.
    release: tuple[str, ...] = ()
    preset: Preset | None = None
    pattern: str | None = None
    #: The statuses that mean "ran to the end and found something". None if they are not known.
    exit_codes: tuple[int, ...] | None = None
    #: After status 0, its messages are errors all the same, or warnings.
    after_success: Level = "warning"
    #: Its words may be paths. Those of a pattern or of a message are not.
    names_paths: bool = True
    config_files: tuple[str, ...] = ()
    reads: tuple[str, ...] | None = None
