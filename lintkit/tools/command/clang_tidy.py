"""clang-tidy, whose compile database names the user's files and not those being judged."""

import collections
import contextlib
import functools
import json
import os
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from lintkit import system
from lintkit.checkout.checkout import Checkout
from lintkit.checkout.tree import Tree
from lintkit.checkout.variables import in_checkout
from lintkit.config.settings import Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.tools.command.configured import ConfiguredTool
from lintkit.tools.command.meaning import meaning
from lintkit.tools.contract import Batch, Batching, Output, Workspace
from lintkit.tools.presets.other_linters import HEADERS

_DATABASE = "compile_commands.json"
_INCLUDE = rb'(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)'
# An argument that holds a path, as `-I../src`, `--sysroot=/x` and `/src/a.cc` do.
_WITH_PATH = r"(-I|-i[a-z]+|--[\w-]+=|)(.+)"


class _Entry(msgspec.Struct):
    directory: str
    file: str
    command: str = ""
    arguments: list[str] = []

    def words(self) -> list[str]:
        with contextlib.suppress(ValueError):  # an open quote
            if words := self.arguments or system.split_command(self.command):
                return words
        raise SetupError(f"{_DATABASE} has no valid command for {self.file}. Make it again.")


class ClangTidy(ConfiguredTool):
    """A batch is one source, and then the changed headers that it includes."""

    def __init__(
        self, context: Context, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        super().__init__(context, "clang-tidy", own, config, snapshot)
        self.traits = replace(self.traits, batching=Batching.FILE)
        self._build = own.build or "build"

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        sources = self._database.keys() | {path for path in paths if not path.endswith(HEADERS)}
        batches: dict[str, list[str]] = {path: [] for path in paths if path in sources}
        headers = [path for path in paths if path not in sources]
        includers = _includers(tree) if headers else {}
        for header in headers:
            # With no source, clang-tidy takes the header with the flags of a neighbour.
            for source in sorted(sources.intersection(_reaching(header, includers))) or [header]:
                batches.setdefault(source, []).append(header)
        return [Batch([source, *included], 1) for source, included in batches.items()]

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        checkout = workspace.checkout
        assert checkout
        options = ["-p", self._database_for(paths[0], checkout)]
        texts = *map(self.settings.files.text, self.settings.files.of(paths[0])), *self._how.command
        if paths[1:] and not any(
            re.search(
                r"HeaderFilterRegex: *[^'\"\n]|HeaderFilterRegex: *['\"][^'\"]|-header-filter", text
            )
            for text in texts
        ):
            names = "|".join(
                re.sub(r"[^\w/-]", r"[\g<0>]", posixpath.basename(one)) for one in paths[1:]
            )
            options.append(f"--header-filter=(^|/)({names})$")
        program, *rest = self.program.command
        done = self.call(checkout, [program, *options, *rest], paths[:1], b"")
        return meaning(self.name, self._how, done, workspace, paths)

    @functools.cached_property
    def _database(self) -> dict[str, _Entry]:
        """By the path of each source."""
        repo = self._snapshot.repo
        name = posixpath.join(self._build, _DATABASE)
        try:
            with open(repo.on_disk(name), "rb") as file:
                entries = msgspec.json.decode(file.read(), type=list[_Entry])
        except (OSError, msgspec.DecodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise SetupError(
                f"clang-tidy needs {name} ({reason}). Set `build` to the folder that has it, or "
                f"make it: cmake -B {shlex.quote(self._build)} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
            ) from None
        found = {}
        for entry in entries:
            real = os.path.realpath(os.path.join(entry.directory, entry.file))
            if real.startswith(repo.root + os.sep):
                found[real[len(repo.root) + 1 :].replace(os.sep, "/")] = entry
        if not found:
            raise SetupError(f"{name} names no file of this repository. Configure the build again.")
        return found

    def _database_for(self, source: str, checkout: Checkout) -> str:
        """The folder of a database that leads to the checkout, and for the rest to the user's."""

        def shared(other: str) -> int:
            return len(posixpath.commonprefix([source, other]))

        # clang-tidy works out the flags of a new file from a neighbour's.
        entry = self._database.get(source) or self._database[max(self._database, key=shared)]

        def moved(word: str) -> str:
            found = re.fullmatch(_WITH_PATH, word, re.DOTALL)
            if not found or found[2].startswith("-"):
                return word
            name = os.path.join(entry.directory, found[2])
            there = in_checkout(name, checkout)
            return word if there == name else found[1] + there

        program, *words = entry.words()
        rewritten = {
            "directory": entry.directory,
            "file": moved(entry.file),
            "arguments": [program, *map(moved, words)],
        }
        folder = self._context.scratch_folder()
        with open(os.path.join(folder, _DATABASE), "w", encoding="utf-8") as file:
            json.dump([rewritten], file)
        return folder


def _includers(tree: Tree) -> dict[str, list[tuple[str, str]]]:
    """(path, what it includes), by the name of the included file."""
    found = collections.defaultdict(list)
    for path in tree.listing.files:
        if re.search(r"(?i)\.([ch](|c|h|pp|xx|\+\+)|cuh?|in[cl]|[it]pp|tcc|def)$", path):
            for included in map(os.fsdecode, re.findall(_INCLUDE, tree.content(path))):
                found[posixpath.basename(included)].append((path, included.rpartition("./")[2]))
    return found


def _reaching(header: str, includers: dict[str, list[tuple[str, str]]]) -> Iterator[str]:
    """The files that may include `header`, also through others."""
    seen, todo = {header}, [header]
    for path in todo:
        for includer, included in includers.get(posixpath.basename(path), ()):
            if includer not in seen and f"/{path}".endswith(f"/{included}"):
                seen.add(includer)
                todo.append(includer)
                yield includer
