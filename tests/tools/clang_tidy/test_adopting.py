"""`init` and `doctor` know of .clang-tidy and of the compile database."""

import shutil
import tomllib

from tests.support import needs
from tests.support.cmake import NARROWING, WIDER, start, warnings
from tests.support.tools import config

pytestmark = needs.programs("cmake", "ninja", "c++")


def test_init_writes_a_table_that_finds_the_build(repo):
    start(repo)
    repo.git("rm", "lintkit.toml")
    shutil.rmtree(repo.path / "build")
    repo.run("cmake", "-GNinja", "-B", "out/build/debug", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    repo.lintkit("init")
    repo.commit()
    repo.write(WIDER)
    assert warnings(repo.check("--base=HEAD")) == [("src/area.cc", 2, NARROWING)]


def test_without_a_database_init_says_how_to_make_one(repo):
    repo.commit({".clang-tidy": "Checks: bugprone-*\n", "a.cc": ""})
    assert "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON" in repo.lintkit("init").all
    assert "clang-tidy" not in tomllib.loads(repo.read("lintkit.toml"))["tools"]


def test_doctor_names_the_sources_that_the_database_lacks(repo):
    start(repo, {"src/win.cc": ""})
    said = repo.lintkit("doctor").out
    assert "build/compile_commands.json lists 2 sources, and lacks src/win.cc" in said


def test_doctor_fails_without_a_database(repo):
    start(repo)
    shutil.rmtree(repo.path / "build")
    done = repo.lintkit("doctor")
    assert done.status == 2 and "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON" in done.out


def test_doctor_notices_settings_that_nothing_runs(repo):
    repo.commit(config() | {".clang-tidy": "Checks: bugprone-*\n", "a.cc": ""})
    assert "[tools.clang-tidy]" in repo.lintkit("doctor").out
