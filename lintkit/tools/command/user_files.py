"""Tells when a tool may have read the user's files, and not those of the checkout.

Its run on the base then shows the change's own problems, so none of them counts as old.
"""

import glob
import os
import posixpath
import re
from collections.abc import Iterable

from lintkit.checkout.tree import Tree
from lintkit.tools.command.program import site_folders

# Each keeps Python from the code that steers an editable install's imports.
_UNSTEERED = r"python[\d.]* -\w*[IE]|PYTHONPATH=(?!\S*PYTHONPATH)|(?:unset|-u) PYTHONPATH|env -i\b"


def is_named_in(output: str, tree: Tree) -> bool:
    """As by a script that CMake wrote, which has the full name of every source."""
    root = re.escape(tree.snapshot.repo.root.replace(os.sep, "/"))
    names = re.findall(rf"{root}/([^:\n]+):\d", output.replace(os.sep, "/"))
    return any(tree.entry(posixpath.normpath(name)) for name in names)


def may_be_imported(scripts: Iterable[str], program_folders: Iterable[str], root: str) -> bool:
    """`scripts` are the command and the texts that it names."""
    if not any(re.search(_UNSTEERED, script) for script in scripts):
        return False
    for site in (site for folder in program_folders for site in site_folders(folder)):
        for record in glob.glob("*.dist-info/direct_url.json", root_dir=site):
            if os.path.basename(root) in _text(site, record):
                return True
        if any(root in _text(site, name) for name in glob.glob("*.pth", root_dir=site)):
            return True
    return False


def _text(*parts: str) -> str:
    with open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
        return file.read()
