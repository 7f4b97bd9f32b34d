import contextlib
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.formatters import shared_context
from tests.support.repo import Repo

_USERS_OWN = "CI|NO_COLOR|SKIP|PYTHONDONTWRITEBYTECODE|(GIT_|GITHUB_|PRE_COMMIT).*"
# The tests start Python thousands of times, and each would compile what it imports.
sys.dont_write_bytecode = False


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_report_collectionfinish():
    if needs.missing_packages:
        return f"Packages that the tests lack: {' '.join(sorted(needs.missing_packages))}"
    return []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Keeps the tests apart from the user's git settings, cache and CI.

    All workers share one cache, so that each pinned tool is installed once. With a folder in
    LINTKIT_TEST_INSTALLS, the installs last from one run of the tests to the next.
    """
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if re.fullmatch(_USERS_OWN, name):
                patch.delenv(name)
        patch.setenv("LINTKIT_CACHE_DIR", str(shared / "cache"))
        installs = Path(os.environ.get("LINTKIT_TEST_INSTALLS", shared))
        patch.setenv("LINTKIT_TEST_INSTALLS", str(installs))
        patch.setenv("PRE_COMMIT_HOME", str(installs / "pre-commit"))
        patch.setenv("UV_CACHE_DIR", str(installs / "uv"))
        patch.setenv("PREK_HOME", str(installs / "prek"))
        if installs != shared:
            for folder in (installs / "tools", shared / "cache"):
                folder.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileExistsError):  # another worker was first
                (shared / "cache/tools").symlink_to(installs / "tools")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        shared_context()  # now, or it would keep the variables of a test that is offline
        yield


@pytest.fixture(autouse=True)
def quick_tests_are_offline(request, monkeypatch):
    """Gives a quick test no index, and none of the tools that other tests have installed."""
    if request.node.get_closest_marker("quick"):
        bare = request.getfixturevalue("tmp_path_factory").getbasetemp() / "offline"
        for name in ("LINTKIT_CACHE_DIR", "PRE_COMMIT_HOME", "PREK_HOME", "UV_CACHE_DIR"):
            monkeypatch.setenv(name, str(bare / name.lower()))
        for name in ("PIP_NO_INDEX", "UV_OFFLINE", "npm_config_offline"):
            monkeypatch.setenv(name, "true")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
