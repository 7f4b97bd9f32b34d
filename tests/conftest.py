import contextlib
import fnmatch
import os
import sys
from pathlib import Path

import pytest

from tests.support.repo import Repo

# Parts of test ids, as globs. Linux skips nothing.
NEED_LINUX = (
    "processes/test_warm.py",  # only there are tools forked
    "github/test_action.py",  # stands in for a Linux runner and its containers
    "test_checkout.py::*after_random_moves",  # GNU find
    "test_main.py::*worker",  # looks for forks
    "test_text.py::*work_for_any_name",  # a name that is not UTF-8
)
# For sh and its tools, modes, links, signals, or names that Windows does not allow.
NEED_POSIX = (
    "test_autofix.py::*one_style_commit",
    "test_autofix.py::*the_server_declines",
    "test_base.py::*an_older_common_commit",
    "test_cache.py::*a_second_run",
    "test_clang_format.py::*link",
    "test_clang_format.py::*in_a_submodule",
    "test_commands.py::*an_editable_install",
    "test_commands.py::*before_it_is_trusted",
    "test_commit.py::*needs_no_path",
    "test_commit.py::*sigterm",
    "test_completion.py::*are_completed",
    "test_debt.py::*fits_one_screen",
    "test_debt.py::*stay_text_in_markdown",
    "test_doctor.py::*a_hook_that_works",
    "test_fixing.py::*a_write_that_fails",
    "test_fixing.py::*became_a_link",
    "test_fixing.py::*keeps_the_mode",
    "test_fixing.py::*keeps_unstaged_work",
    "test_format.py::*cannot_forge",
    "test_format.py::*lets_a_command_into",
    "test_format.py::*the_summarys_command",
    "test_gitlab.py::*the_manuals_job",
    "test_main.py::*an_interrupt",
    "test_main.py::*closed_",
    "test_main.py::*no_token",
    "test_pip_settings.py::*keyring",
    "test_pip_settings.py::*over_ssh",
    "test_pre_commit.py::*a_new_rev",
    "test_pre_commit.py::*echoes_its_files",
    "test_pre_commit.py::*gets_the_files",
    "test_pre_commit.py::*of_every_language",
    "test_pre_commit.py::*only_new_faults",
    "test_pre_commit_tools.py::*a_link_that",
    "test_pre_commit_tools.py::*compares_copies",
    "test_pre_commit_tools.py::*go_to_the_built_in",
    "test_pre_commit_tools.py::*that_ask_git",
    "test_presets.py::*a_tools_variables",
    "test_presets.py::*real_modes",
    "test_server.py::*outlives_the_editor",
    "test_snapshots.py::*has_the_modes",
    "test_snapshots.py::*no_other_clone",
)
SKIPPED = {"linux": (), "win32": NEED_LINUX + NEED_POSIX}.get(sys.platform, NEED_LINUX)
# These import `resource` and `pty`.
collect_ignore = ["checkout/test_checkout.py", "report/test_text.py"] if os.name == "nt" else []


def pytest_collection_modifyitems(items):
    for item in items:
        if any(fnmatch.fnmatchcase(item.nodeid, f"*{part}*") for part in SKIPPED):
            item.add_marker(pytest.mark.skip(reason="see tests/conftest.py"))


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
            if name in ("CI", "NO_COLOR", "SKIP") or name.startswith(
                ("GIT_", "GITHUB_", "PRE_COMMIT")
            ):
                patch.delenv(name)
        patch.setenv("LINTKIT_CACHE_DIR", str(shared / "cache"))
        installs = Path(os.environ.get("LINTKIT_TEST_INSTALLS", shared))
        patch.setenv("LINTKIT_TEST_INSTALLS", str(installs))
        patch.setenv("PRE_COMMIT_HOME", str(installs / "pre-commit"))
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
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
