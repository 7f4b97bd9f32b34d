"""Pinned versions."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import pytest

from lintkit.processes.context import Context
from lintkit.processes.packages import provide_package
from lintkit.tools.clang_format.wheel import binary
from tests.support.samples import BAD_CC, BAD_PY, OLD_CLANG_FORMAT, OLD_YAPF
from tests.support.tools import config, preset


def offline(tmp_path):
    return {"LINTKIT_CACHE_DIR": str(tmp_path / "cache"), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}


def test_runs_that_start_together_install_once(repo, tmp_path):
    repo.write({"lintkit.toml": OLD_YAPF, "a.py": BAD_PY})
    env = {"LINTKIT_CACHE_DIR": str(tmp_path / "cache")}
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: repo.lintkit("check", "--all", "-v", env=env), range(4)))
    assert all(run.status == 1 and "yapf 0.30.0: 1 file" in run.out for run in runs)
    assert sum("installing" in run.err for run in runs) == 1
    assert repo.check("--all", "--no-cache", env=offline(tmp_path)).status == 1


def test_a_pin_takes_the_re_release_of_its_version(repo):
    repo.write({"lintkit.toml": OLD_CLANG_FORMAT, "a.cc": BAD_CC})
    assert "clang-format 11.1.0.2: 1 file" in repo.lintkit("check", "--all", "-v").out


@pytest.mark.parametrize("wanted", ["9.0.0", "11.1.0"])
def test_the_binary_is_found_in_old_and_new_wheels_of_clang_format(wanted):
    with Context() as context:
        package, _ = provide_package(context, "clang-format", wanted)
    assert subprocess.check_output([binary(package)], input=b"int  a;\n") == b"int a;\n"


def test_with_no_network_the_missing_tool_is_named_and_the_others_run(repo, tmp_path):
    repo.write({"lintkit.toml": OLD_YAPF, "a.py": BAD_PY, "b.py": BAD_PY, "c.cc": BAD_CC})
    done = repo.check("--all", env=offline(tmp_path))
    [error] = done.json["errors"]
    assert done.status == 2 and "yapf==0.30.0" in error["message"]
    assert done.places == [("c.cc", 1)] and done.err.count("installing") == 1


def test_the_version_beside_lintkit_needs_no_install(repo, tmp_path):
    repo.write({"lintkit.toml": f'[tools.yapf]\nversion = "{version("yapf")}"\n', "a.py": BAD_PY})
    assert repo.check("--all", env=offline(tmp_path)).status == 1


def test_a_tool_with_no_file_to_judge_is_not_installed(repo, tmp_path):
    repo.write({"lintkit.toml": OLD_YAPF, "a.cc": BAD_CC})
    done = repo.lintkit("check", "--all", "-v", env=offline(tmp_path))
    assert done.status == 1 and "yapf 0.30.0: 0 files" in done.out


def test_a_cache_that_cannot_be_written_costs_only_time(repo, tmp_path):
    repo.write({"lintkit.toml": OLD_YAPF, "a.py": BAD_PY, "../file": ""})
    done = repo.check("--all", env={"LINTKIT_CACHE_DIR": str(tmp_path / "file" / "cache")})
    assert done.status == 1 and done.places == [("a.py", 1)]


def test_a_release_that_was_withdrawn_can_be_pinned(repo):
    repo.write({"lintkit.toml": '[tools.yapf]\nversion = "0.40.0"\n', "a.py": BAD_PY})
    assert "yapf 0.40.0: 1 file" in repo.lintkit("check", "--all", "-v").out


def test_an_installed_tool_is_compiled_once_though_python_is_told_to_keep_no_byte_code(
    repo, tmp_path
):
    repo.write(config(preset("cpplint")) | {"a.cc": BAD_CC})
    env = {"LINTKIT_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    repo.check("--all", env=env)
    assert list((tmp_path / "cache/tools").rglob("cpplint*.pyc"))
