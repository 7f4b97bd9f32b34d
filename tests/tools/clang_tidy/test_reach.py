"""clang-tidy judges the sources that a change reaches, and reports only what is new."""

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
    cmake_lists,
    configure,
    error,
    start,
    warnings,
)

pytestmark = needs.programs("cmake", "ninja", "c++")
NARROWED = [("src/area.cc", 2, NARROWING)]
PCH = "target_precompile_headers(shapes PRIVATE include/shape.h)\n"
NO_INCLUDE = {"src/area.cc": f"\n{AREA}"}
ROUTES = {
    "directly": {},
    "through a precompiled header": {"files": NO_INCLUDE, "cmake": PCH},
    "through a generated header": {
        "files": {
            "config.h.in": '#include "shape.h"\n',
            "src/area.cc": f"#include <config.h>\n{AREA}",
        },
        "cmake": "configure_file(config.h.in config.h)\n",
    },
    "by -include": {
        "files": NO_INCLUDE,
        "cmake": "target_compile_options(shapes PRIVATE -include shape.h)\n",
    },
    "by -include in the settings": {
        "files": NO_INCLUDE | checks(NARROWING, more="ExtraArgs: ['-include', 'shape.h']\n")
    },
    "in a unity build": {
        "files": checks(NARROWING, more="HeaderFilterRegex: include/\n"),
        "options": ["-DCMAKE_UNITY_BUILD=ON"],
    },
    "by a macro": {
        "files": {"src/area.cc": f"#include HEADER\n{AREA}"},
        "cmake": 'add_compile_definitions(HEADER="shape.h")\n',
    },
    "by a name that a macro puts together": {
        "files": {
            "include/pick.h": "#define TEXT(name) #name\n#include TEXT(shape.h)\n",
            "src/area.cc": f'#include "pick.h"\n{AREA}',
        }
    },
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_staged_edit_to_a_header_is_judged_in_the_source_that_gets_it(repo, route):
    start(repo, **ROUTES[route])
    repo.stage(WIDER)
    repo.write({"include/shape.h": SHAPE})
    assert warnings(repo.check("--staged")) == NARROWED


def test_the_base_does_not_read_the_working_file_through_a_built_precompiled_header(repo):
    start(repo, NO_INCLUDE, PCH)
    repo.write(WIDER)
    repo.run("cmake", "--build", "build")
    assert warnings(repo.check()) == NARROWED


def test_a_bad_line_that_is_only_staged_fails(repo):
    start(repo)
    repo.stage({"src/other.cc": NEW})
    repo.write({"src/other.cc": ""})
    finding = repo.check("--staged").json["findings"][0]
    assert (finding["line"], finding["column"], finding["code"]) == (1, 16, NULLPTR)


def test_a_staged_source_that_needs_an_untracked_header_is_not_green(repo):
    start(repo)
    repo.stage({"src/other.cc": '#include "forgotten.h"\n'})
    repo.write({"include/forgotten.h": ""})
    assert "'forgotten.h' file not found" in error(repo.check("--staged"))


@pytest.mark.parametrize("command", [["rm", "--cached"], ["rm"], ["mv"]])
def test_a_header_that_is_gone_while_a_source_includes_it_is_not_green(repo, command):
    start(repo)
    repo.git(*command, "include/shape.h", *(["include/form.h"] if command == ["mv"] else []))
    assert "'shape.h' file not found" in error(repo.check("--staged"))


def test_a_header_may_go_with_its_last_include(repo):
    start(repo)
    repo.git("rm", "include/shape.h")
    repo.write({"src/area.cc": f"int width();\n{AREA}{OLD}"})
    assert repo.check().status == 0


def test_an_includer_that_a_stale_database_lacks_is_judged(repo):
    start(repo, {"src/area.cc": "", "src/late.cc": f'#include "shape.h"\n{AREA}'})
    repo.write(WIDER)
    assert warnings(repo.check()) == [("src/late.cc", 2, NARROWING)]


def test_a_new_source_gets_the_flags_of_its_neighbour(repo):
    start(repo)
    repo.write({"src/new.cc": f'#include "shape.h"\n{NEW}'})
    assert warnings(repo.check()) == [("src/new.cc", 2, NULLPTR)]


def test_a_renamed_source_keeps_its_old_warnings(repo):
    start(repo)
    repo.git("mv", "src/area.cc", "src/size.cc")
    repo.write({"CMakeLists.txt": repo.read("CMakeLists.txt").replace("area", "size")})
    configure(repo)
    assert repo.check().status == 0


def test_with_no_header_filter_a_warning_in_another_header_counts_once(repo):
    includes = '#include "area.h"\n'
    header = {"include/area.h": f'#include "shape.h"\ninline {AREA}'}
    start(repo, header | {"src/area.cc": includes, "src/other.cc": includes})
    repo.write(WIDER)
    assert warnings(repo.check()) == [("include/area.h", 2, NARROWING)]


def test_a_header_filter_holds(repo):
    start(repo, checks(NULLPTR, more="HeaderFilterRegex: public/\n"))
    repo.write({"include/shape.h": SHAPE + NEW})
    assert repo.check().status == 0


def test_an_edit_to_an_ipp_file_has_its_includers_judged(repo):
    start(repo, {"src/body.ipp": OLD, "src/other.cc": '#include "body.ipp"\n'})
    repo.write({"src/body.ipp": OLD + NEW})
    assert warnings(repo.check()) == [("src/body.ipp", 2, NULLPTR)]


def test_a_header_that_no_source_includes_is_judged_by_itself(repo):
    start(repo)
    repo.write({"include/alone.h": f'#include "shape.h"\nnamespace alone {{ {NEW} }}\n'})
    assert warnings(repo.check()) == [("include/alone.h", 2, NULLPTR)]


def test_a_source_of_two_targets_is_judged_with_the_definitions_of_each(repo):
    second = "add_library(two OBJECT src/other.cc)\ntarget_compile_definitions(two PRIVATE TWO)\n"
    start(repo, cmake=second)
    repo.write({"src/other.cc": f"#ifdef TWO\n{NEW}#else\n{NEW}#endif\nint* both = 0;\n"})
    assert [line for _, line, _ in warnings(repo.check())] == [2, 4, 6]


def test_a_comment_passes_in_a_precompiled_header_with_pragma_once(repo):
    header = "#pragma once\nstruct Shape {};\nint width();\n"
    start(repo, {"include/shape.h": header}, PCH)
    repo.write({"include/shape.h": f"{header}// A comment.\n"})
    assert repo.check().status == 0


CHAIN = {
    "include/first.h": "typedef int Size;\n",
    "include/second.h": f"extern Size size;\nstatic {OLD}",
}
USES_CHAIN = '#include "first.h"\n#include "second.h"\n'


@pytest.mark.parametrize("path", ["src/other.cc", "src/new.cc"])
def test_the_warnings_of_old_headers_that_no_source_included_are_old(repo, path):
    start(repo, CHAIN)
    repo.write({path: USES_CHAIN})
    assert repo.check().status == 0


def test_an_edit_to_such_a_header_is_still_yours(repo):
    start(repo, CHAIN)
    repo.write({"src/other.cc": USES_CHAIN, "include/second.h": CHAIN["include/second.h"] + NEW})
    assert warnings(repo.check()) == [("include/second.h", 3, NULLPTR)]


def test_a_new_includer_gets_only_the_warnings_that_it_brings_out_in_a_header(repo):
    header = f"static {OLD}template <class T> double half(T value) {{ return value / 2; }}\n"
    files = {"include/size.h": header, "src/area.cc": '#include "size.h"\n'}
    start(repo, files | checks(NULLPTR, "bugprone-integer-division"))
    repo.write({"src/other.cc": '#include "size.h"\ndouble whole = half(1);\n'})
    assert warnings(repo.check()) == [("include/size.h", 2, "bugprone-integer-division")]


def test_a_base_that_no_longer_compiles_forgives_only_what_it_said(repo):
    source = '#include "config.h"\n#include "shape.h"\nint limit = OLD_LIMIT;\n' + AREA + OLD
    files = {"config.h.in": "#define OLD_LIMIT 1\n", "src/area.cc": source}
    start(repo, files, "configure_file(config.h.in config.h)\n")
    repo.write({path: text.replace("OLD_", "NEW_") for path, text in files.items()} | WIDER)
    configure(repo)
    assert warnings(repo.check()) == [("src/area.cc", 4, NARROWING)]


def test_a_change_of_flags_alone_gives_a_note_with_the_command_for_everything(repo):
    start(repo)
    repo.write(cmake_lists("add_compile_definitions(FAST)\n"))
    done = repo.lintkit("check")
    assert done.status == 0 and "lintkit check --all --only clang-tidy" in done.all


def test_a_new_check_is_judged_on_untouched_sources(repo):
    start(repo, checks(NARROWING))
    repo.write(checks(NARROWING, NULLPTR))
    assert warnings(repo.check()) == [("src/area.cc", 3, NULLPTR)]


def test_all_gives_the_old_warnings_too(repo):
    start(repo)
    assert warnings(repo.check("--all")) == [("src/area.cc", 3, NULLPTR)]


def test_an_excluded_header_has_no_warnings(repo):
    start(repo, table='exclude = ["/include/"]')
    repo.write({"include/shape.h": WIDER["include/shape.h"] + NEW})
    assert warnings(repo.check()) == NARROWED


@needs.posix
def test_a_build_that_names_the_repository_through_a_link_sees_the_staged_text(repo, tmp_path):
    start(repo)
    (tmp_path / "link").symlink_to(repo.path)
    configure(repo, "--fresh", source=str(tmp_path / "link"))
    repo.stage(WIDER)
    repo.write({"include/shape.h": SHAPE})
    assert warnings(repo.check("--staged")) == NARROWED


@needs.posix
def test_a_header_that_is_included_through_a_link_has_its_staged_text(repo):
    start(repo, {"src/area.cc": f'#include "linked/form.h"\n{AREA}'})
    (repo.path / "build/linked").mkdir()
    (repo.path / "build/linked/form.h").symlink_to(repo.path / "include/shape.h")
    repo.stage(WIDER)
    repo.write({"include/shape.h": SHAPE})
    assert warnings(repo.check("--staged")) == NARROWED


@pytest.mark.parametrize(("count", "status"), [(2, 0), (4, 1)])
def test_a_complexity_is_new_only_if_it_grew(repo, count, status):
    def function(count):
        return {"src/other.cc": "void f(int n) {\n" + "  if (n) {}\n" * count + "}\n"}

    name = "readability-function-cognitive-complexity"
    start(repo, function(3) | checks(name, more=f"CheckOptions: {{{name}.Threshold: 1}}\n"))
    repo.write(function(count))
    assert repo.check().status == status
