"""Opens a git repository, and runs git in it."""

import functools
import os
import posixpath
import subprocess
import threading
from collections.abc import Mapping

from lintkit import system
from lintkit.git.objects import Objects
from lintkit.model.errors import LintkitError
from lintkit.model.paths import folded, folders_above
lazy from lintkit.git.workspace import trust

# Hooks get these relative to where they start, and lintkit runs git from the root.
_PATH_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitError(LintkitError):
    """A git command failed."""


def branch_of(ref: str) -> str | None:
    """Gives the branch that a full ref names, or None for a tag."""
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None


class Call:
    """Stands for a git command that is under way, so that Python can do other work meanwhile."""

    def __init__(self, args: tuple[str, ...], cwd: str, env: Mapping[str, str]) -> None:
        self._name = next(arg for arg in args if not arg.startswith("-"))
        self._lock = threading.Lock()
        self._printed: tuple[bytes, bytes] | None = None
        try:
            self.process = subprocess.Popen(
                [system.program_to_start("git"), *args],
                cwd=cwd,
                env=env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise LintkitError("git is not on PATH. Install git 2.31 or newer.") from None

    def output(self, stdin: bytes = b"") -> str:
        """Waits for its end, and gives what it printed. Any thread may ask, and ask again."""
        with self._lock:
            out, err = self._printed = self._printed or self.process.communicate(stdin)
        if self.process.returncode:
            reason = os.fsdecode(err).strip().removeprefix("fatal: ")
            raise GitError(f"git {self._name} failed: {reason}")
        return os.fsdecode(out)


class Repository:
    def __init__(
        self, folder: str = ".", env: Mapping[str, str] | None = None, started_in: str = "."
    ) -> None:
        """Opens the repository that holds `folder`. `env` adds to git's variables, or wins."""
        self._env = {
            **os.environ,
            **{
                name: os.path.abspath(os.path.join(started_in, os.environ[name]))
                for name in _PATH_VARIABLES
                if os.environ.get(name)
            },
            **(env or {}),
            "GIT_OPTIONAL_LOCKS": "0",  # or `git status` rewrites the index
            "GIT_FLUSH": "1",
        }
        try:
            answers = self._describe(folder)
        except GitError as error:
            raise LintkitError(f"lintkit works inside a git work tree, but {error}") from None
        shallow, self.hash_name, self.git_dir, root = answers.removesuffix("\n").split("\n", 3)
        self.shallow = shallow == "true"
        self.root = os.path.realpath(root)
        self.objects = Objects(lambda: self.start("cat-file", "--batch").process)

    def _describe(self, folder: str) -> str:
        questions = "--is-shallow-repository", "--show-object-format", "--absolute-git-dir"
        command = "rev-parse", *questions, "--show-toplevel"
        try:
            return Call(command, folder, self._env).output()
        except GitError:
            self._env |= trust(folder)
            return Call(command, folder, self._env).output()

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Call:
        return Call(args, self.root, {**self._env, **(env or {})})

    def git(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        """Runs git and returns its output, less the last line end."""
        return self.start(*args, env=env).output(stdin).removesuffix("\n")

    def ask(self, *args: str, stdin: bytes = b"") -> str | None:
        """Runs a git command that fails in order to say no, and gives None for that."""
        try:
            return self.git(*args, stdin=stdin)
        except GitError:
            return None

    def fetch(self, *args: str) -> None:
        quiet = "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"
        self.git("fetch", *quiet, *args, env={"GIT_TERMINAL_PROMPT": "0"})
        self.objects.close()  # the reader remembers refs and shallow ends
        self.shallow = self.git("rev-parse", "--is-shallow-repository") == "true"

    def fetch_tip(self, remote: str, wanted: str) -> None:
        """Fetches no history into a shallow clone. `--depth` would make a full clone shallow."""
        self.fetch(*(["--depth=1"] if self.shallow else []), remote, wanted)

    def state_of(self, path: str) -> str:
        """Gives what `git status --short` says of one file."""
        return self.git("status", "--porcelain", "--untracked-files=all", "--", f":(literal){path}")

    def id_as_stored(self, path: str, content: bytes) -> str:
        """Gives the id that `git add` would give `content`, after its conversions and filters."""
        return self.git("hash-object", "--stdin", f"--path={path}", stdin=content)

    def stores_lf(self, path: str) -> bool:
        return self.id_as_stored(path, b"line\r\n") == self.id_as_stored(path, b"line\n")

    def commit(self, name: str) -> str | None:
        """Gives the id of the commit that `name` stands for, if there is one."""
        found = self.objects.read(f"{name}^{{commit}}")
        return found.id if found else None

    def parents(self, commit: str) -> list[str]:
        """Reads the commit's own list, as a shallow clone hides them from `git log`."""
        found = self.objects.read(commit)
        header = found.content.partition(b"\n\n")[0] if found else b""
        return [line[7:].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]

    def heads(self) -> list[str]:
        """Gives the parents of the next commit: none before the first, several during a merge."""
        head = self.commit("HEAD")
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                merged = file.read().split()
        except FileNotFoundError:
            merged = []
        return [head, *merged] if head else []

    @functools.cached_property
    def common_folder(self) -> str:
        """Gives the part of `git_dir` that linked worktrees share."""
        try:
            with open(os.path.join(self.git_dir, "commondir"), "rb") as file:
                return os.path.join(self.git_dir, os.fsdecode(file.read()).strip())
        except FileNotFoundError:
            return self.git_dir

    def current_branch(self) -> str | None:
        ref = self.ask("symbolic-ref", "--quiet", "HEAD")
        return branch_of(ref) if ref else None

    def on_disk(self, path: str) -> str:
        return os.path.join(self.root, path)

    def path_of(self, name: str) -> str:
        """Gives the path from the root to the user's `name`. For the root itself it is empty."""
        folder, last = os.path.split(os.path.abspath(name))
        # A link to a file is not followed: it is itself what git tracks.
        full = (
            os.path.realpath(name)
            if os.path.isdir(name)
            else os.path.join(os.path.realpath(folder), last)
        )
        path = system.relative_name(full, self.root)
        if path.partition("/")[0] == ".." or os.path.isabs(path):
            raise LintkitError(f"{name} is outside the repository at {self.root}")
        if path == ".":
            return ""
        return self._spelled(path) if system.ignores_case(self.on_disk(".git")) else path

    def _spelled(self, path: str) -> str:
        """Spells a path as git does, or else as the disk does.

        Patterns such as `exclude` go by that.
        """
        if tracked := self._tracked.get(folded(path)):
            return path if path in tracked else min(tracked)
        spelled = ""
        for part in path.split("/"):
            folder = self.on_disk(spelled)
            names = os.listdir(folder) if os.path.isdir(folder) else []
            found = next((name for name in names if folded(name) == folded(part)), part)
            spelled = posixpath.join(spelled, found)
        return spelled

    @functools.cached_property
    def _tracked(self) -> dict[str, set[str]]:
        """Gives the spellings of each tracked file and folder."""
        spellings: dict[str, set[str]] = {}
        for path in {
            up for one in self.git("ls-files", "-z").split("\0") for up in folders_above(one)
        }:
            spellings.setdefault(folded(path), set()).add(path)
        return spellings
