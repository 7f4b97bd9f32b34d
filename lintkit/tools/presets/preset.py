"""The fields of a preset."""

from typing import Literal

from msgspec import Struct

from lintkit.model.reach import Reach

Words = tuple[str, ...]


class Preset(Struct, frozen=True, kw_only=True):
    """It serves `[tools.NAME]`, a command that runs the same program, and a hook that does."""

    #: The words that start the program.
    program: Words = ()

    # What `[tools.NAME]` installs and runs. Its `args` go before the last word of a command.
    package: str = ""
    lint: Words | None = None
    format: Words | None = None  # it rewrites the files
    fix: Words | None = None
    include: Words = ()
    #: The package's extra that notebooks need.
    notebook_extra: str = ""

    # How to read what it prints.
    #: Forms of a message besides `path:line[:column]: message`, with the groups of `pattern`.
    patterns: Words = ()
    #: The number that it gives to the first column.
    first_column: int = 1
    #: Finds the code in a message.
    code: str = ""
    #: Finds, in a message, that it stopped the analysis of its file.
    fatal: str = r"^fatal error: "
    #: When it stops, its status is none of `exit_codes`. Otherwise it went on past such a message.
    stops_with_a_status: bool = False
    #: Lines that say nothing of the code.
    noise: str = ""
    #: Whether the lines that follow a message belong to it.
    wraps: bool = False
    #: Whether `note:` starts a remark on another message. Otherwise it is a message's level.
    has_notes: bool = True
    exit_codes: tuple[int, ...] = (1,)
    traceback_is_finding: bool = False
    #: Given text on its standard input, it prints nothing for a file that its settings exclude.
    skips_silently: bool = False
    #: It takes a byte order mark for code on its standard input, though not in a file.
    trips_on_bom: bool = False

    # What its edits and its old problems mean.
    #: With one of these arguments, a linter also mends what it finds. Without, it gives the same
    #: verdict and writes nothing.
    fix_flags: Words = ()
    #: A file that it leaves empty is its result, and no accident.
    may_empty_files: bool = False
    #: "fail" is for a tool that is meant for whoever touches a file, as a copyright year is.
    old_problems: Literal["pass", "fail"] = "pass"

    # What decides its output.
    reach: Reach = Reach.FILE
    #: Whether it ever rewrites a file, with these arguments or others.
    rewrites: bool = False
    #: It judges the whole project, whichever files changed.
    is_project_wide: bool = False
    #: What it says of a file depends on the others in the same call.
    is_serial: bool = False
    #: It judges all the files of a call by the settings that it finds for one, or for their folder.
    has_one_config_a_call: bool = False
    #: A file is left out if there is one with this suffix in its place, as a stub is.
    shadowed_by: str = ""
    #: As `config-files`.
    config_files: Words = ()
    #: Keys of `[project]` in pyproject.toml that act as its settings.
    project_keys: Words = ()
    #: Finds, in a config file, the path of another file of settings.
    extends: str = ""
    #: Finds, in a config file, that it loads code from the repository.
    local_code: str = ""
    #: Suffixes of the other files that it looks into.
    reads: Words = ()
    #: It tells first-party imports by which folders and Python modules exist.
    finds_modules: bool = False
    #: The name and text of a config file that ends its search upwards, which `.git` does not.
    boundary: tuple[str, str] | None = None
    #: How the names of the variables that it reads begin.
    variables: Words = ()
    #: Variables to set for it.
    environment: dict[str, str] = {}
    #: How many files take it as long as starting does. Fewer are not worth a second process.
    files_per_start: int = 4
