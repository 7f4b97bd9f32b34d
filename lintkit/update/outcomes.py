"""Goes through the pins of a repository: looks for a newer release of each, and tries it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from lintkit.config.hook_file import hook_files
from lintkit.config.load import ConfigFile
from lintkit.config.validate import suggestion
from lintkit.git.work_tree import WorkTree
from lintkit.git.working_file import read_file, replace_file
from lintkit.model.errors import LintkitError, Refusal, SetupError
from lintkit.processes.context import Context
from lintkit.update.pin import Bump, Pin
from lintkit.update.revisions import revision_pins
from lintkit.update.trial import Trial, try_release
from lintkit.update.versions import version_pins

_LOOK_UPS_AT_ONCE = 8


class Outcome(NamedTuple):
    """Says what became of one pin. With a trial it moves, and with an error it stays."""

    pin: Pin
    #: None if there is no newer release, or if looking for one ended in the error.
    bump: Bump | None = None
    trial: Trial | None = None
    error: str = ""


def find_pins(snapshot: WorkTree, config_file: ConfigFile, only: Sequence[str]) -> list[Pin]:
    """Lists the pins of lintkit's config and of the hooks that it runs, or the named ones."""
    config = config_file.config
    pins = version_pins(config, config_file.path) if config_file.path else []
    if config.pre_commit:
        for file in hook_files(snapshot, config):
            pins += revision_pins(snapshot.repo, file)
    known = [name for pin in pins for name in (pin.name, *pin.tools)]
    for name in only:
        if name not in known:
            hint = suggestion(name, known) if known else ""
            raise LintkitError(f"no config here sets a `version` or `rev` for {name!r}. {hint}")
    return [pin for pin in pins if not only or not {pin.name, *pin.tools}.isdisjoint(only)]


class Update:
    """Collects the configs' new bytes. Each bump is tried on top of those that were taken."""

    def __init__(self, context: Context, snapshot: WorkTree) -> None:
        self._context = context
        self._snapshot = snapshot
        self._found: dict[str, bytes] = {}
        self._files: dict[str, bytes] = {}

    def outcomes(self, pins: Sequence[Pin], cooldown: int | None) -> list[Outcome]:
        """Writes nothing to the repository."""

        def look_up(pin: Pin) -> Outcome:
            try:
                return Outcome(pin, pin.newer(self._context, cooldown))
            except SetupError as error:
                return Outcome(pin, error=str(error))

        with ThreadPoolExecutor(_LOOK_UPS_AT_ONCE) as pool:
            found = list(pool.map(look_up, pins))
        return [self._try(one.pin, one.bump) if one.bump else one for one in found]

    def _try(self, pin: Pin, bump: Bump) -> Outcome:
        repo = self._snapshot.repo
        path = self._snapshot.resolve(pin.path) or pin.path  # a config may be a link
        try:
            if path not in self._found:
                self._found[path] = read_file(repo, path)
            files = self._files | {path: pin.moved(self._files.get(path, self._found[path]), bump)}
            trial = try_release(self._context, repo, pin.tools, self._files, files)
        except LintkitError as error:
            return Outcome(pin, bump, error=str(error))
        self._files = files
        return Outcome(pin, bump, trial)

    def write(self) -> None:
        """Saves the configs, except over an edit that was made meanwhile."""
        for path, content in self._files.items():
            try:
                replace_file(self._snapshot.repo.on_disk(path), content, self._found[path])
            except Refusal as error:
                raise SetupError(str(error), path) from None
