"""Writes to the folder of a private checkout, in which nothing is ever written through a link."""

import os
import posixpath

from lintkit import system
from lintkit.model.paths import folders_above


class Folder:
    """Makes and removes things below `root`, by paths as git has them."""

    def __init__(self, root: str) -> None:
        self.root = root

    def name(self, path: str) -> str:
        """Gives the full name of `path`."""
        return os.path.normpath(os.path.join(self.root, path))

    def make(self, folder: str) -> None:
        """Makes `folder` and those above it, in place of any file or link."""
        for path in reversed(list(folders_above(folder))[:-1]):
            name = self.name(path)
            if system.is_link(name) or not os.path.isdir(name):
                system.remove(name)
                os.mkdir(name)

    def clear_place(self, path: str) -> None:
        """Makes sure that a file can be created at `path`."""
        self.make(posixpath.dirname(path))
        system.remove(self.name(path))

    def remove_with_empty_folders(self, path: str) -> None:
        """Removes `path`, and each folder above it that then holds nothing but byte code."""
        folders = [self.name(up) for up in folders_above(posixpath.dirname(path)) if up]
        if any(system.is_link(name) or not os.path.isdir(name) for name in folders):
            return
        system.remove(self.name(path))
        for name in folders:
            if set(os.listdir(name)) - {"__pycache__"}:
                return
            system.remove(name)
