"""Chooses the sources through which changed files are judged."""

from collections.abc import Collection
from typing import NamedTuple

from lintkit.model.patterns import Scope
from lintkit.tools.clang_tidy.database import Database
from lintkit.tools.clang_tidy.includers import Includers


class Sources(NamedTuple):
    """Names the files that clang-tidy is started on."""

    #: These have to compile.
    needed: set[str]
    #: The build lacks these, because its database is stale or because they are for another
    #: platform. They count only as far as they compile.
    optional: set[str]


def choose_sources(
    includers: Includers,
    covered: Collection[str],
    touched: Collection[str],
    listed: Database,
    scope: Scope,
    only_listed: bool,
) -> Sources:
    """Picks the sources that may read these files.

    A `covered` file that no source reads is judged by itself.
    """
    needed: set[str] = set()
    optional: set[str] = set()
    for path in {*covered, *touched}:
        readers = [one for one in includers.sources_reaching(path) if one in scope]
        built = [one for one in readers if one in listed]
        others = [one for one in readers if one not in listed and one != path]
        if built or path not in covered:
            needed.update(built)
            optional.update(others)
        elif not only_listed:
            needed.update(others or [path])
    return Sources(needed, optional - needed)
