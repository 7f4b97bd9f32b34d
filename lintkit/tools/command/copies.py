"""Throwaway copies of a view. A tool runs in one as it would at the repository's root."""

import contextlib
import os
import queue
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from lintkit.execution.context import Context
from lintkit.model.check import File
from lintkit.tools.command.known import Habits
from lintkit.tools.command.view import View

# Where installed programs, not settings, are found below the user's home.
_KEPT_HOMES = {
    "XDG_CACHE_HOME": ".cache",
    "XDG_DATA_HOME": ".local/share",
    "ASDF_DATA_DIR": ".asdf",
    "CARGO_HOME": ".cargo",
    "RUSTUP_HOME": ".rustup",
}


class Copies:
    """Lends each copy to one run of the tool at a time."""
    def __init__(self, context: Context, view: View, habits: Habits) -> None:
        self._context = context
        self._view = view
        self._habits = habits
        self._free: queue.SimpleQueue[Path] = queue.SimpleQueue()
        self._turn = threading.Lock()
        self._patience = 0.0

    @contextlib.contextmanager
    def holding(self, file: File) -> Iterator[Path]:
        """The root of a copy that has `file` in its place."""
        view = self._view
        extra = {path: view.snapshot.read(path) or b"" for path in view.beside(file.path)}
        extra[file.path] = file.text
        root = self._take()
        for path, text in extra.items():
            _write(root, path, text)
        try:
            yield root
        finally:
            for path in extra:
                self._restore(root, path)
            self._free.put(root)

    def _take(self) -> Path:
        # A copy can be large, so another is made only once waiting has cost as much as making one.
        with self._turn:
            started = time.monotonic()
            try:
                root = self._free.get(timeout=max(self._patience, 0))
                self._patience -= time.monotonic() - started
            except queue.Empty:
                started = time.monotonic()
                root = self._make()
                self._patience = time.monotonic() - started
            return root

    def _make(self) -> Path:
        root = Path(self._context.scratch_folder(), "repository")
        # Most tools take the folder that holds .git for the root, and look no higher.
        (root / ".git").mkdir(parents=True)
        if self._habits.fence and any(
            os.path.exists(folder / name) for folder in root.parent.parents
            for name in self._habits.config_files
        ):
            _write(root.parent, self._habits.fence[0], self._habits.fence[1].encode())
        _write(root.parent, ".editorconfig", b"root = true\n")
        for folder in filter(_stays_inside, self._view.folders):
            os.makedirs(root / folder, exist_ok=True)
        for path in filter(_stays_inside, self._view.empty):
            open(f"{root}/{path}", "wb").close()
        for path in self._view.copied:
            self._restore(root, path)
        return root

    def _restore(self, root: Path, path: str) -> None:
        if path in self._view.copied:
            _write(root, path, self._view.snapshot.read(path) or b"")
        elif path in self._view.empty:
            _write(root, path, b"")
        elif _stays_inside(path):
            # With the folders made for it: the old path of a renamed file must leave no trace.
            with contextlib.suppress(OSError):
                os.remove(root / path)
                for folder in Path(path).parents[:-1]:
                    if folder.as_posix() in self._view.folders:
                        break
                    os.rmdir(root / folder)


def home_variables(root: Path) -> dict[str, str]:
    """Moves the home to the folder above a copy, so that no personal settings are found."""
    import site

    kept = {name: os.path.expanduser(f"~/{folder}") for name, folder in _KEPT_HOMES.items()}
    return {
        **{name: os.environ.get(name, default) for name, default in kept.items()},
        **dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA"), str(root.parent)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PWD": str(root),
    }  # yapf: disable


def _stays_inside(path: str) -> bool:
    """git checks out no other path, but a commit can hold one."""
    parts = path.replace(os.sep, "/").lower().split("/")
    return ".." not in parts and ".git" not in parts and not os.path.isabs(path)


def _write(root: Path, path: str, text: bytes) -> None:
    if not _stays_inside(path):
        return
    target = root / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(text)
    target.chmod(0o755 if text.startswith(b"#!") else 0o644)
    # A tool's own cache may go by the time in seconds, and two texts can follow within one.
    stamp = 2**29 + zlib.crc32(text) % 2**29
    os.utime(target, (stamp, stamp))
