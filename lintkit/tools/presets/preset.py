"""Declares what a preset can say of a tool. Each tool's quirks are in its preset alone."""

from typing import Any, Literal

from msgspec import Struct

from lintkit.model.reach import Reach
from lintkit.tools.presets.json_forms import JsonForm

type Words = tuple[str, ...]


class Mode(Struct, frozen=True):
    """Describes how a tool differs when it is given certain arguments."""

    #: Matches one whole argument.
    argument: str
    #: The fields of the preset that are then different. With None, the preset does not hold.
    changes: dict[str, Any] | None = None


class Preset(Struct, frozen=True, kw_only=True):
    """Describes a tool, for `[tools.NAME]` and for any command or hook that starts it."""

    #: The words that start the program.
    program: Words = ()
    modes: tuple[Mode, ...] = ()

    # What `[tools.NAME]` installs and runs. Its `args` go before the last word of a command.
    package: str = ""
    #: The Pythons that it runs on, as in `<3.15`, if lintkit's own is not among them.
    python: str = ""
    lint: Words | None = None
    format: Words | None = None  # it rewrites the files
    fix: Words | None = None
    include: Words = ()
    #: The package's extra that notebooks need.
    notebook_extra: str = ""

    # How to ask for the one form of output that is read.
    #: The options that ask for it. Every release in use must know them.
    form_options: Words = ()
    #: The variables that ask for it. These also reach a tool that a script starts.
    form_variables: dict[str, str] = {}
    #: The options that choose a form, and so are taken out. One that ends in "=" has a value.
    other_form_options: Words = ()
    #: Options that the tool takes only as its first argument.
    leading_options: Words = ()

    # How to read that form.
    json_form: type[JsonForm] | None = None
    #: The forms of a message, if that is not `path:line[:column]: message`. They have the groups
    #: of a user's `pattern`, and may have `level`, and `fatal` for one that stops the analysis.
    patterns: Words = ()
    #: Matches a line that goes on with the message above it.
    continuation: str = ""
    #: Matches a line that says nothing of the code.
    noise: str = ""
    #: The number that it gives to the first column.
    first_column: int = 1
    #: Matches the codes, or no code, whose columns count bytes in place of characters.
    counts_bytes: str | None = None
    #: Finds what to cut out of a message's text. Its group is the code.
    code: str = ""
    #: Finds, in "CODE text", that the message stopped the analysis of its file.
    fatal: str = r"^fatal error: "
    #: Finds, in "CODE text", a number that says how bad the problem is.
    measure: str = ""
    #: Whether `note:` starts a remark on another message.
    has_notes: bool = False
    #: The tool may fail for a message that it calls a warning.
    warnings_fail: bool = False
    #: When it stops, its status is none of `exit_codes`. Otherwise it went on past such a message.
    stops_with_a_status: bool = False
    exit_codes: tuple[int, ...] = (1,)
    traceback_is_finding: bool = False
    #: Given text on its standard input, it prints nothing for a file that its settings exclude.
    skips_silently: bool = False
    #: It takes a byte order mark for code on its standard input, though not in a file.
    trips_on_bom: bool = False

    # What its edits and its old problems mean.
    #: It lists every problem. Otherwise an old one could hide a new one, so none is forgiven.
    lists_all: bool = True
    #: With one of these arguments, a linter also mends what it finds. Without, it gives the same
    #: verdict and writes nothing.
    fix_flags: Words = ()
    #: The argument that keeps it from fixing where its settings, and no flag, ask for that.
    no_fix_flag: str = ""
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
    #: Keys of `[project]` in pyproject.toml, or of package.json, that act as its settings.
    project_keys: Words = ()
    #: Finds, in a config file, the paths of other files of settings.
    extends: str = ""
    #: Finds, in a config file, that it loads code from the repository.
    local_code: str = ""
    #: For a tool that loads every plug-in beside it: the packages that read no other file.
    harmless_plug_ins: Words = ()
    #: Suffixes of the other files that it looks into.
    reads: Words = ()
    #: Beyond its files it looks only at git, so it needs no submodule and nothing that is ignored.
    asks_only_git: bool = False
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
