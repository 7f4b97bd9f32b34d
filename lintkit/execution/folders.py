"""The two places where lintkit keeps files of its own: the cache, and a scratch folder."""

import atexit
import os
import shutil
import tempfile
import threading

_lock = threading.Lock()
_scratch: list[str] = []


def cache_folder() -> str:
    if chosen := os.environ.get("LINTKIT_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    import platformdirs

    return platformdirs.user_cache_dir("lintkit", appauthor=False)


def scratch_folder() -> str:
    """A new, empty folder outside the repository, removed when lintkit ends."""
    with _lock:
        if not _scratch:
            _scratch.append(os.path.realpath(tempfile.mkdtemp(prefix="lintkit-")))
        return tempfile.mkdtemp(dir=_scratch[0])


@atexit.register
def remove_scratch() -> None:
    with _lock:
        if _scratch:
            shutil.rmtree(_scratch.pop(), ignore_errors=True)
