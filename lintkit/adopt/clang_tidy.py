"""Holds what `init` and `doctor` know of .clang-tidy and of the compile database."""

import glob
import posixpath
from collections.abc import Iterator

from lintkit.adopt.init.draft import Draft
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.paths import some_of
from lintkit.report.text import plural
from lintkit.tools.clang_tidy.database import DATABASE, DEFAULT_BUILD, how_to_configure
from lintkit.tools.clang_tidy.file_kinds import is_source
from lintkit.tools.clang_tidy.overlay import SETTINGS_FILE
from lintkit.tools.clang_tidy.program import NAME
from lintkit.tools.clang_tidy.tool import ClangTidy

_NEWEST_TRIED = "23.1.8"
# The root comes last: a database there is mostly a link for an editor.
_BUILD_FOLDERS = (DEFAULT_BUILD, "*", "*build*/*", "out/build/*", ".")


def has_settings(snapshot: Snapshot) -> bool:
    """Tells whether the project has a .clang-tidy in any folder."""
    return any(posixpath.basename(path) == SETTINGS_FILE for path in snapshot.paths())


def complete_table(draft: Draft, snapshot: Snapshot) -> None:
    """Gives the draft's table its build folder, or takes it out if there is no database."""
    if (build := next(_build_folders(snapshot), None)) is None:
        del draft.tables[NAME]
        make = how_to_configure(DEFAULT_BUILD)
        draft.leave(NAME, f"it needs a compile database. Run `{make}`, then add [tools.{NAME}].")
        return
    draft.put(NAME, "build", build, f"It has {DATABASE}. CI has to configure the build too.")
    if not draft.has_version(NAME):
        draft.put(NAME, "version", _NEWEST_TRIED, "No version was found, so this is a recent one.")
        draft.leave(NAME, f"no version was found, so check that {_NEWEST_TRIED} is the right one")


def describe_build(tool: ClangTidy, snapshot: Snapshot) -> str:
    """Says what the database lists and lacks. Raises `SetupError` if clang-tidy cannot run."""
    database = tool.database
    sources = sorted(path for path in snapshot.files if is_source(path) and path in tool.scope)
    if not tool.settings.paths() and not tool.settings.has_arguments:
        raise SetupError(f"there is no {SETTINGS_FILE}. Add one that lists your `Checks`.")
    lacking = [path for path in sources if path not in database]
    listed = f"{database.name} lists {plural(len(sources) - len(lacking), 'source')}"
    return f"{listed}, and lacks {some_of(lacking)}" if lacking else listed


def _build_folders(snapshot: Snapshot) -> Iterator[str]:
    for pattern in _BUILD_FOLDERS:
        for name in sorted(glob.glob(f"{pattern}/{DATABASE}", root_dir=snapshot.repo.root)):
            yield posixpath.dirname(name.replace("\\", "/"))
