"""A source is judged again only when something that the compiler looked at has changed."""

import os
import shlex

import pytest

from lintkit.processes.packages import provide_package
from tests.support import needs
from tests.support.cmake import (
    AREA,
    NARROWING,
    NULLPTR,
    SHAPE,
    WIDER,
    checks,
    start,
    warnings,
)
from tests.support.formatters import shared_context
from tests.support.tools import VERSIONS, config

pytestmark = [needs.programs("cmake", "ninja", "c++"), needs.posix]
NARROWED = [("src/area.cc", 2, NARROWING)]
UNPINNED = config("[tools.clang-tidy]\n")


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """Puts a logging clang-tidy on PATH. Each call gives the sources judged since the last."""
    package = provide_package(shared_context(), "clang-tidy", VERSIONS["clang-tidy"])[0]
    real = shlex.quote(f"{package.folder}/clang_tidy/data/bin/clang-tidy")
    log, script = tmp_path / "log", tmp_path / "bin/clang-tidy"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\necho "$@" >> {shlex.quote(str(log))}\nexec {real} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    def judged():
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return [line.rpartition("/")[2] for line in lines if "--export-fixes" in line]

    return judged


def test_the_work_tree_the_commit_and_the_next_base_share_one_run(repo, runs):
    start(repo, UNPINNED)
    repo.write(WIDER)
    repo.check()
    assert runs() == ["area.cc", "area.cc"]
    repo.stage(WIDER)
    assert warnings(repo.check("--staged")) == NARROWED
    repo.commit()
    assert warnings(repo.check()) == NARROWED
    assert runs() == []
    repo.stage({"include/shape.h": WIDER["include/shape.h"] + "// So.\n"})
    assert warnings(repo.check("--staged")) == []
    assert runs() == ["area.cc"]


def test_the_base_is_not_run_for_a_change_without_warnings(repo, runs):
    start(repo, UNPINNED)
    repo.write({"src/other.cc": "int fine;\n"})
    repo.check()
    assert runs() == ["other.cc"]


def test_a_source_that_does_not_read_the_header_after_all_is_not_run_again(repo, runs):
    start(repo, UNPINNED | {"src/other.cc": '#if 0\n#include "shape.h"\n#endif\n'})
    repo.check("--all")
    runs()
    repo.write(WIDER)
    repo.check()
    assert runs() == ["area.cc"]


@pytest.mark.parametrize(
    ("options", "env"), [(["--no-cache"], {}), ([], {"LINTKIT_NO_SHORTCUTS": "1"})]
)
def test_the_cache_can_be_turned_off(repo, runs, options, env):
    start(repo, UNPINNED)
    repo.write({"src/other.cc": "int fine;\n"})
    repo.check()
    repo.check(*options, env=env)
    assert runs() == ["other.cc", "other.cc"]


LONG = WIDER["include/shape.h"]
ASKING = '#if __has_include("wide.h")\nlong width();\n#else\nint width();\n#endif\n'
SWITCH = "#ifdef WIDE\nlong width();\n#else\nint width();\n#endif\n"
MADE = '#include "made.h"\n'


@pytest.mark.parametrize(
    ("header", "before", "after"),
    [
        pytest.param(
            MADE, {"build/made.h": SHAPE}, {"build/made.h": LONG}, id="a generated header"
        ),
        pytest.param(SHAPE, {}, {"src/shape.h": LONG}, id="a header that hides another"),
        pytest.param(ASKING, {}, {"build/wide.h": ""}, id="a header that was asked about"),
        pytest.param(MADE, {}, {"build/made.h": LONG}, id="a header that was missing"),
        pytest.param(SWITCH, {}, {"build/flags.rsp": "-DWIDE"}, id="a response file"),
        pytest.param(LONG, checks(NULLPTR), checks(NARROWING), id="the settings"),
        pytest.param(
            LONG,
            checks(NULLPTR),
            {"src/.clang-tidy": checks(NARROWING)[".clang-tidy"]},
            id="new settings in its folder",
        ),
    ],
)
def test_a_source_is_judged_again_after_a_change_to(repo, header, before, after):
    files = {"include/shape.h": header, "src/area.cc": f'#include "shape.h"\n{AREA}'}
    start(repo, files, "target_compile_options(shapes PRIVATE @flags.rsp)\n")
    repo.write({"build/flags.rsp": ""} | before)
    assert repo.check("--all", "src/area.cc").json["findings"] == []
    repo.write(after)
    assert warnings(repo.check("--all", "src/area.cc")) == NARROWED
