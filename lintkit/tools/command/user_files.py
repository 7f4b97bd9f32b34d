"""Tells when a tool may have read the user's files, and not those of the checkout.

Its run on the base then shows the change's own problems, so none of them counts as old.
"""

import os
import posixpath
import re
from collections.abc import Iterable

from lintkit.checkout.environments import imports_from, kind_of
from lintkit.checkout.tree import Tree

# Each keeps Python from the start-up code that leads an editable install's imports to the checkout.
_NO_REDIRECT = r"python[\d.]* -\w*[IE]|PYTHONPATH=(?!\S*PYTHONPATH)|(unset|-u) PYTHONPATH|env -i\b"


def is_named_in(output: str, tree: Tree) -> bool:
    """Tells whether a message has a user's file in full, as the scripts that CMake writes do."""
    root = re.escape(tree.snapshot.repo.root.replace(os.sep, "/"))
    names = re.findall(rf"{root}/([^:\n]+):\d", output.replace(os.sep, "/"))
    return any(tree.entry(posixpath.normpath(name)) for name in names)


def may_be_imported(scripts: Iterable[str], program_folders: Iterable[str], root: str) -> bool:
    """Tells whether a command, or a text that it names, may import the user's files.

    A virtual environment has an overlay, which never does. conda's and the system's have none.
    """
    prefixes = (os.path.dirname(folder) for folder in program_folders)
    return any(re.search(_NO_REDIRECT, script) for script in scripts) and any(
        imports_from(prefix, root) for prefix in prefixes if not kind_of(prefix)
    )
