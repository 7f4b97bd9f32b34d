"""What a formatter and a linter that the config gives as a command have in common."""

import functools
import os
import re
import threading

from lintkit.config.settings import Config, ToolSettings
from lintkit.execution import process
from lintkit.execution.context import Context
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File, Tool
from lintkit.model.errors import Refusal
from lintkit.model.patterns import Scope
from lintkit.tools.command.config_files import ConfigFiles
from lintkit.tools.command.copies import Copies, home_variables
from lintkit.tools.command.known import KNOWN, Habits, program_name
from lintkit.tools.command.program import Program, find_program
from lintkit.tools.command.view import View

# So that any bytes pass through a tool written in Python, whatever the locale.
_VARIABLES = {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8:surrogateescape", "NO_COLOR": "1"}


class CommandTool(Tool):
    def __init__(
        self, context: Context, name: str, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        super().__init__(name, Scope(own.include, config.exclude, own.exclude))
        self._context = context
        self._own = own
        self._snapshot = snapshot
        self._timeout = config.timeout
        self._command = own.format or own.lint or ()
        self._config_key = f"tools.{name}.{'format' if own.format else 'lint'}"
        program = program_name(self._command)
        # A script in the repository can do anything, whatever it is called.
        is_script = snapshot.resolve(self._command[0].removeprefix("./"))
        known = None if is_script else KNOWN.get(program)
        self._is_known = known is not None
        self._habits = known or Habits()
        self._config_files = ConfigFiles(
            snapshot, own.config_files, self._command, {name, program}, self._habits
        )
        self._view = View(snapshot, own, known, self._config_files, self.covers)
        self._copies = Copies(context, self._view, self._habits)
        self._lock = threading.Lock()

    @functools.cached_property
    def _program(self) -> Program:
        found = find_program(
            self._context, self._config_key, self._command, self._own.requires, self._snapshot
        )
        if found.version or not self._is_known:
            return found
        # The program may be a version manager's shim, which is the same for every release.
        start = self._command.index("-m") + 2 if "-m" in self._command[1:2] else 1
        command = [found.path, *self._command[1:start], "--version"]
        done = self._context.processes.run(
            command, b"", self._timeout, self._context.scratch_folder()
        )
        printed = done.stdout.decode(errors="replace")
        version = re.search(r"\d+(\.\w+)+", printed)
        return found._replace(
            version=version[0] if version else "", identity=found.identity + printed
        )

    def setting_files(self) -> frozenset[str]:
        return self._config_files.names()

    def version(self) -> str:
        return self._program.version

    def origin(self) -> str:
        return self._program.origin

    def settings(self, path: str) -> object:
        meanings = [self._config_files.meaning(file) for file in self._config_files.of(path)]
        return sorted(self._own.requires), self._command, meanings

    def settings_origin(self, path: str) -> str:
        return ", ".join(self._config_files.of(path)) or "no config file"

    def cache_key(self, path: str) -> str:
        how = self._config_key, self._command, self._own.in_place, path
        return f"{how!r}{self._view.key(path)}{self._program.identity}"

    def run(self, file: File) -> process.Finished:
        """Runs the command with `file` on its standard input, and at `{path}` too.

        What an in-place formatter leaves in the file counts as its output.
        """
        with self._lock:
            program = self._program
        # So that no name is read as an option, or as a file of options.
        path = f"./{file.path}" if file.path[0] in "-@" else file.path
        arguments = [word.replace("{path}", path) for word in self._command[1:]]
        with self._copies.holding(file) as root:
            env = {
                **self._context.processes.environ,
                **home_variables(root),
                **_VARIABLES, "PATH": program.search_path
            }
            command = [os.path.join(root, program.path), *arguments]
            done = self._context.processes.run(command, file.text, self._timeout, str(root), env)
            if self._own.in_place and not done.status:
                done = done._replace(stdout=(root / file.path).read_bytes())
        # What it says must not depend on where the copy was. Formatted text is left as it is.
        inside = os.fsencode(os.path.join(root, ""))
        done = done._replace(stderr=done.stderr.replace(inside, b""))
        if self._own.lint:
            done = done._replace(stdout=done.stdout.replace(inside, b""))
        return done

    def failure(self, done: process.Finished, detail: str = "") -> Refusal:
        return Refusal(
            f"{self._config_key} ended with status {done.status}{detail}:\n"
            f"{done.complaint()}"
        )
