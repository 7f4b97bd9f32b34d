"""Opens a submodule."""

import os

from lintkit.git.repository import Repository
from lintkit.model.errors import SetupError


def open_submodule(repo: Repository, path: str) -> Repository:
    folder = repo.on_disk(path)
    git_dir = os.path.join(folder, ".git")
    found = repo.ask(f"--git-dir={git_dir}", "rev-parse", "--absolute-git-dir")
    if not found:
        raise SetupError(f"a tool needs the submodule {path}. Run: git submodule update --init")
    # A hook's variables lead to the outer repository.
    index = os.path.join(found, "index")
    return Repository(folder, {"GIT_DIR": found, "GIT_WORK_TREE": folder, "GIT_INDEX_FILE": index})
