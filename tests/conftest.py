import os

import pytest

from tests.support.repo import Repo


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Keeps the tests apart from the user's git settings, cache and CI.

    All workers share one cache, so that each pinned tool is installed once.
    """
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name in ("CI", "NO_COLOR") or name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT")):
                patch.delenv(name)
        patch.setenv("LINTKIT_CACHE_DIR", str(shared / "cache"))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
