"""Names what the action keeps between runs: lintkit, its results, and pre-commit's hooks."""

import hashlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from lintkit.git.workspace import trust
from lintkit.model.hook_files import HOOK_FILE_NAMES, MANIFEST_TABLES, PREK_KEY

SOURCE = Path(__file__).resolve().parents[3]


def environment() -> Path:
    """Names lintkit's own environment after all that goes into it, so the name is its key."""
    temp = os.environ["RUNNER_TEMP"]
    host = temp, sys.executable, sys.version, platform.machine(), platform.libc_ver()
    sources = SOURCE / "pyproject.toml", *sorted(SOURCE.glob("lintkit/**/*.*"))
    contents = [path.read_bytes() for path in sources if path.parent.name != "__pycache__"]
    return Path(temp, f"lintkit-{_digest(host, contents)}")


def folder() -> Path:
    """Gives lintkit's cache folder."""
    return Path(os.environ["RUNNER_TEMP"], "lintkit-cache")


def result_patterns() -> str:
    """Names lintkit's cache, less uv's downloads and the checkouts, which borrow git's objects."""
    # actions/cache can leave out only what a pattern names itself, not a part of a folder.
    left_out = (f"!{folder() / name}" for name in ("checkouts", "hooks", "uv"))
    return "\n".join((str(folder() / "*"), *left_out))


def hook_patterns() -> str:
    return f"{_store()}\n{folder() / 'hooks'}"


def hooks_key(checkout: str, name: str) -> str:
    """Gives the start of the key of the hooks' environments, or "" if there are no hooks."""
    # The dependencies that finding the configs takes are not installed yet, so this takes more.
    patterns = [f":(glob)**/{one}" for one in HOOK_FILE_NAMES]
    command = "git", "-C", checkout or ".", "ls-files", "-z", "-co", "--exclude-standard"
    env = os.environ | trust(checkout or ".")
    listed = subprocess.run([*command, *patterns], env=env, capture_output=True, check=False).stdout
    files = (Path(checkout, path) for path in sorted(os.fsdecode(listed).split("\0")))
    contents = {file: file.read_bytes() for file in files if file.is_file()}
    configs = [
        content
        for file, content in contents.items()
        if file.name not in MANIFEST_TABLES or re.search(PREK_KEY, content)
    ]
    return f"hooks-{environment().name}-{_digest(name, configs)}-" if configs else ""


def installed_hooks() -> str:
    """Gives the end of that key. A cache cannot change, so one that has grown needs a new key."""
    clones, environments = _store().glob("repo*"), _store().glob("repo*/*/.install_state*")
    found = [*clones, *environments, *folder().glob("hooks")]
    return _digest(sorted(found)) if found else ""


def _store() -> Path:
    """Finds where pre-commit keeps environments, on every system."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("PRE_COMMIT_HOME") or os.path.join(cache, "pre-commit")).resolve()


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
