"""Says how a command is run, and how what it gives is read."""

from typing import Literal

from msgspec import Struct

from lintkit.config.settings import OldProblems
from lintkit.model.findings import Level
from lintkit.tools.contract import Batching
from lintkit.tools.presets.preset import Preset

#: A tool that judges a whole project in one call gets this many times `timeout`.
PROJECT_TIMEOUT_FACTOR = 10

#: lint: it prints messages. format: it rewrites files, or fails to. fix: it rewrites files, and
#: its linter says what is left. any: it may do any of that, and its status decides.
Role = Literal["lint", "format", "fix", "any"]


class Invocation(Struct, frozen=True, kw_only=True):
    """Holds what a table of the config, or a hook, says about one command."""

    #: What an error calls it, such as `tools.black.format`.
    label: str
    #: Its words as the config has them, with `{path}` or `{paths}` where the files go.
    command: tuple[str, ...]
    role: Role
    batching: Batching
    timeout: float
    is_hook: bool = False
    always_runs: bool = False
    #: It may ask git for the commits of a push, so the change must not look staged to it.
    judges_commits: bool = False
    level: Level = "error"
    old_problems: OldProblems | None = None
    #: What picks its release, such as its requirements. Another one is a change of settings.
    release: tuple[str, ...] = ()
    preset: Preset | None = None
    #: The command is a script that runs the preset's program, and may do anything besides.
    wraps_preset: bool = False
    #: The folder that it runs in. The paths in its words, and those it is given, start there.
    cwd: str = ""
    #: The most files that one call is given. 0 sets no limit.
    most_files: int = 0
    takes_deleted: bool = False
    #: The folder that the paths in its messages start from.
    folder: str = ""
    pattern: str | None = None
    #: The statuses that mean "ran to the end and found something". None if they are not known.
    exit_codes: tuple[int, ...] | None = None
    #: After status 0, its messages are errors all the same, or warnings.
    after_success: Level = "warning"
    #: Its words may be paths. Those of a pattern or of a message are not.
    names_paths: bool = True
    config_files: tuple[str, ...] = ()
    #: The withheld variables that it gets all the same.
    pass_env: tuple[str, ...] = ()
    #: All that it reads besides the files that it is given. None if nobody said.
    reads: tuple[str, ...] | None = None
    #: Ignored paths and submodules that some hook needs, which may not be this one.
    shared_reads: tuple[str, ...] = ()
