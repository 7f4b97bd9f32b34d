"""clang-tidy, and other tools that need what the build made."""

import json

import pytest

from tests.support.tools import config, preset

OLD, NEW = "int* old_one = 0;\n", "int* new_one = 0;\n"
SOURCE = '#include "outer.h"\n#include "made.h"\n'


@pytest.fixture(params=["absolute", "relative"])
def project(request, repo):
    """Databases name files in full, as CMake's do, or from the build folder, as Meson's."""
    root = repo.path if request.param == "absolute" else ".."
    source = f"{root}/src/a.cc"
    entry = {"directory": str(repo.path / "build"), "file": source}
    entry["command"] = f"c++ -I{root}/include -I. -c {source}"
    repo.branch(
        config(preset("clang-tidy", 'build = "build"'))
        | {
            ".gitignore": "build/\n",
            ".clang-tidy": "Checks: '-*,modernize-use-nullptr'\n",
            "build/compile_commands.json": json.dumps([entry]),
            "build/made.h": "",
            "src/a.cc": SOURCE + OLD,
            "include/outer.h": '#include "inner.h"\n',
            "include/inner.h": OLD.replace("old", "older"),
        }
    )
    return repo


def test_it_judges_the_staged_text_and_not_the_working_file(project):
    project.stage({"src/a.cc": SOURCE + OLD + NEW})
    project.write({"src/a.cc": SOURCE + OLD})
    [finding] = project.check("--staged").json["findings"]
    assert (finding["line"], finding["column"], finding["code"]) == (4, 16, "modernize-use-nullptr")


def test_a_header_is_judged_through_its_sources_and_a_new_source_like_its_neighbour(project):
    project.stage({"include/inner.h": OLD.replace("old", "older") + NEW, "src/b.cc": SOURCE + OLD})
    project.write({"include/inner.h": ""})
    assert project.check("--staged").places == [("include/inner.h", 2), ("src/b.cc", 3)]


def test_a_header_that_is_missing_on_both_sides_is_never_green(project):
    (project.path / "build/made.h").unlink()
    project.write({"src/a.cc": SOURCE + OLD + "int fine;\n"})
    done = project.check()
    assert done.status == 2 and "'made.h' file not found" in done.json["errors"][0]["message"]


def test_without_a_database_it_says_how_to_make_one(repo):
    repo.write(config(preset("clang-tidy")) | {"a.cc": "", "b.cc": ""})
    [error] = repo.check().json["errors"]
    assert "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON" in error["message"]


def test_an_entry_without_a_command_is_named(repo):
    entry = {"directory": str(repo.path), "file": "a.cc"}
    repo.write(config(preset("clang-tidy")) | {"a.cc": ""})
    repo.write({"build/compile_commands.json": json.dumps([entry])})
    [error] = repo.check().json["errors"]
    assert "no valid command for a.cc" in error["message"]


def test_a_compiler_gets_the_ignored_folder_that_its_command_names(repo):
    table = '[tools.cc]\nlint = ["c++", "-fsyntax-only", "-Ibuild", "{path}"]\ninclude = ["*.cc"]\n'
    text = '#include "made.h"\nint a = old_one;\n'
    repo.branch(config(table) | {".gitignore": "build/\n", "build/made.h": "", "a.cc": text})
    repo.write({"a.cc": text + "int b = new_one;\n"})
    assert repo.check().places == [("a.cc", 3)]
    (repo.path / "build/made.h").unlink()
    assert repo.check().status == 2
