"""Compile databases as builds make them, and builds that clang-tidy cannot use."""

import codecs
import json

import pytest

from tests.support import needs
from tests.support.cmake import (
    AREA,
    NARROWING,
    NEW,
    NULLPTR,
    OLD,
    SHAPE,
    WIDER,
    checks,
    error,
    start,
    warnings,
)
from tests.support.repo import Repo
from tests.support.tools import config, preset

pytestmark = needs.programs("cmake", "ninja", "c++")
DATABASE = "build/compile_commands.json"
RESPONSE_FILES = ["-GUnix Makefiles", "-DCMAKE_CXX_USE_RESPONSE_FILE_FOR_INCLUDES=ON"]
WINDOWS = {"src/win.cc": '#include "shape.h"\n#include <windows_only.h>\n'}
NARROWED = [("src/area.cc", 2, NARROWING)]


def with_flags(repo, flags):
    repo.write({DATABASE: repo.read(DATABASE).replace(" -o ", f" {flags} -o ")})


@needs.programs("make")
@pytest.mark.parametrize(
    ("edit", "expected"), [({"include/shape.h": f"{SHAPE}// So.\n"}, []), (WIDER, NARROWED)]
)
def test_response_files_are_followed(repo, edit, expected):
    start(repo, options=RESPONSE_FILES)
    assert "@CMakeFiles" in repo.read(DATABASE)
    repo.write(edit)
    assert warnings(repo.check()) == expected


@needs.programs("make")
@pytest.mark.parametrize(
    "table",
    [
        'args = ["--fix"]',
        'args = ["@tidy.args"]',
        'fix = ["clang-tidy", "--fix", "-p", "build", "{path}"]',
    ],
)
def test_check_writes_nothing_whatever_asks_for_fixes(repo, table):
    start(repo, {"tidy.args": "-fix-errors -p build\n"}, table=table, options=RESPONSE_FILES)
    repo.write({"include/shape.h": SHAPE + NEW})
    repo.git("status")
    before = repo.contents()
    assert warnings(repo.check()) == [("include/shape.h", 5, NULLPTR)]
    assert repo.contents() == before


def test_a_database_with_relative_names_and_a_byte_order_mark_is_read(repo):
    start(repo)
    words = ["c++", "-I../include", "-c", "../src/area.cc"]
    entry = {"directory": str(repo.path / "build"), "file": words[-1], "arguments": words}
    repo.stage({DATABASE: codecs.BOM_UTF8 + json.dumps([entry]).encode()} | WIDER)
    repo.write({"include/shape.h": SHAPE})
    assert warnings(repo.check("--staged")) == NARROWED


def test_a_repository_may_have_a_space_a_comma_and_an_accent_in_its_name(tmp_path):
    repo = Repo.create(tmp_path / "my, café")
    start(repo)
    repo.write(WIDER)
    assert warnings(repo.check()) == NARROWED


def test_a_build_folder_that_git_does_not_ignore_is_used_but_not_judged(repo):
    files = {".gitignore": "", "made.h.in": OLD, "src/other.cc": '#include "made.h"\n'}
    start(repo, files, "configure_file(made.h.in made.h)\n")
    repo.write({"src/other.cc": f'#include "made.h"\n{NEW}'})
    assert warnings(repo.check("--only=clang-tidy")) == [("src/other.cc", 2, NULLPTR)]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("-include nothere.h", "'nothere.h' file not found"),
        ("-mtune=no-such-cpu", "no-such-cpu"),
        (
            "-Xclang -include-pch -Xclang unbuilt.pch -Xclang -include -Xclang shape.h",
            "unbuilt.pch",
        ),
        ("@missing.rsp", "missing.rsp"),
    ],
)
def test_a_command_that_the_compiler_rejects_is_an_error(repo, flags, reason):
    start(repo)
    with_flags(repo, flags)
    repo.write({"src/other.cc": NEW})
    assert reason in error(repo.check())


def test_a_built_clang_precompiled_header_is_read_as_text(repo):
    start(repo, {"src/area.cc": f"\n{AREA}"})
    with_flags(repo, "-Xclang -include-pch -Xclang stale.pch -Xclang -include -Xclang shape.h")
    repo.write(WIDER | {"build/stale.pch": "CPCH"})
    assert warnings(repo.check()) == NARROWED


def test_old_warnings_under_werror_do_not_hide_a_new_one(repo):
    unused = "".join(f"void f{number}() {{ int unused; }}\n" for number in range(25))
    start(repo, {"src/other.cc": unused}, "target_compile_options(shapes PRIVATE -Wall -Werror)\n")
    repo.write({"src/other.cc": f"{unused}void g() {{ int fresh; }}\n"})
    assert warnings(repo.check()) == [("src/other.cc", 26, "clang-diagnostic-unused-variable")]


def test_a_header_that_is_missing_on_both_sides_is_never_green(repo):
    start(repo, {"src/other.cc": '#include "unmade.h"\n'})
    repo.write({"src/other.cc": '#include "unmade.h"\nint fine;\n'})
    assert "'unmade.h' file not found" in error(repo.check())


@pytest.mark.parametrize(
    ("path", "reason"),
    [("src/win.cc", "'windows_only.h' file not found"), ("src/kernel.cu", "cuda")],
)
def test_an_edit_to_a_source_that_the_build_leaves_out_gives_the_reason_and_the_setting(
    repo, path, reason
):
    start(repo)
    repo.write({path: WINDOWS["src/win.cc"]})
    said = error(repo.check())
    assert reason in said.lower() and "database-only = true" in said and "reads" not in said


def test_database_only_passes_over_such_a_source(repo):
    start(repo, table="database-only = true")
    repo.write(WINDOWS | {"src/other.cc": NEW})
    assert warnings(repo.check()) == [("src/other.cc", 1, NULLPTR)]


def test_such_a_source_does_not_block_an_edit_to_a_header_that_others_include(repo):
    start(repo, WINDOWS)
    repo.write({"include/shape.h": f"{SHAPE}int height();\n"})
    assert repo.check().status == 0


def test_a_header_that_only_such_a_source_includes_is_not_judged(repo):
    start(repo, WINDOWS | {"src/area.cc": ""})
    repo.write(WIDER)
    assert "'windows_only.h' file not found" in error(repo.check())


@pytest.fixture
def unconfigured(repo, tmp_path):
    """A second worktree, which has no build folder, with the hooks installed."""
    start(repo)
    repo.lintkit("install")
    repo.git("worktree", "add", "--quiet", str(tmp_path / "second"))
    return Repo(tmp_path / "second")


def test_without_a_database_a_commit_says_how_to_make_one(unconfigured):
    unconfigured.stage(WIDER)
    done = unconfigured.run("git", "commit", "-m", "wider")
    assert done.status and "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON" in done.all


def test_skip_lets_such_a_commit_through(unconfigured):
    unconfigured.stage(WIDER)
    assert unconfigured.run("git", "commit", "-m", "wider", env={"SKIP": "clang-tidy"}).status == 0


def test_a_change_to_other_files_needs_no_database(unconfigured):
    unconfigured.stage({"notes.txt": "Notes.\n", "tool.py": ""})
    assert unconfigured.check("--staged").status == 0


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "Set `build`"),
        ("{}", "Set `build`"),
        ("[]", "names no file of this repository"),
        ('[{"directory": "..", "file": "a.cc"}]', "no valid command for a.cc"),
        ('[{"directory": "..", "file": "a.cc", "command": "c++ \\u0000"}]', "NUL"),
    ],
)
def test_a_broken_database_is_named(repo, content, reason):
    repo.write(config(preset("clang-tidy")) | {"a.cc": "", DATABASE: content})
    assert reason in error(repo.check())


@pytest.mark.parametrize(
    ("settings", "reason"),
    [("Checks: 'open\n", "Error parsing .clang-tidy"), ("Checks: '-*'", "no check")],
)
def test_settings_that_check_nothing_are_an_error(repo, settings, reason):
    start(repo)
    repo.write({".clang-tidy": settings})
    assert reason in error(repo.check())


def test_a_folder_may_turn_every_check_off(repo):
    start(repo, {"src/.clang-tidy": "Checks: '-*'\n"})
    repo.write(WIDER)
    assert repo.check().status == 0


@pytest.mark.parametrize("name", [".clang-tidy", "ci/tidy.yaml"])
def test_the_settings_are_the_staged_ones(repo, name):
    table = f'args = ["--config-file", "{name}"]' if "/" in name else ""
    start(repo, {name: checks(NARROWING)[".clang-tidy"]}, table=table)
    repo.stage(WIDER)
    repo.write({name: checks(NULLPTR)[".clang-tidy"]})
    assert warnings(repo.check("--staged")) == NARROWED


def test_settings_above_the_repository_do_not_count(repo):
    start(repo, {".clang-tidy": f"InheritParentConfig: true\nChecks: {NARROWING}\n"})
    repo.write({"../.clang-tidy": f"Checks: {NULLPTR}\n", "src/other.cc": NEW})
    assert repo.check().status == 0


def test_the_oldest_release_that_works_judges_an_edit(repo):
    start(repo, {"src/other.cc": '#include "shape.h"\n'}, version="13.0.1")
    repo.write({"include/shape.h": WIDER["include/shape.h"] + NEW})
    assert warnings(repo.check()) == [("include/shape.h", 5, NULLPTR), *NARROWED]


def test_a_compiler_of_your_own_gets_the_ignored_folder_that_its_command_names(repo):
    table = '[tools.cc]\nlint = ["c++", "-fsyntax-only", "-Ibuild", "{path}"]\ninclude = ["*.cc"]\n'
    text = '#include "made.h"\nint a = old_one;\n'
    repo.branch(config(table) | {".gitignore": "build/\n", "build/made.h": "", "a.cc": text})
    repo.write({"a.cc": text + "int b = new_one;\n"})
    assert repo.check().places == [("a.cc", 3)]
    (repo.path / "build/made.h").unlink()
    assert repo.check().status == 2


def test_a_command_of_your_own_may_not_fix_through_the_database(repo):
    lint = 'lint = ["clang-tidy", "-p", "build", "{path}"]\n'
    start(repo, table=lint + lint.replace("lint", "fix").replace('"-p"', '"--fix", "-p"'))
    repo.write({"include/shape.h": SHAPE + NEW})
    done = repo.lintkit("check")
    assert "would write your headers" in done.all and repo.read("include/shape.h") == SHAPE + NEW


def test_the_dependency_file_that_a_command_names_is_not_written(repo):
    start(repo)
    with_flags(repo, "-Wp,-MD,other.d")
    repo.write({"src/other.cc": "int fine;\n"})
    assert repo.check().status == 0 and not (repo.path / "build/other.d").exists()
