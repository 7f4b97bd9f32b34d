"""The fix-its of new warnings are edits, and each warning's are made all together or not at all."""

import re

import pytest

from lintkit.processes.packages import provide_package
from tests.support import needs
from tests.support.cmake import NEW, OLD, SHAPE, checks, start
from tests.support.formatters import shared_context
from tests.support.tools import VERSIONS, preset

pytestmark = needs.programs("cmake", "ninja", "c++")
FIXED = NEW.replace("0", "nullptr")
NAMING = checks(
    "readability-identifier-naming",
    more="CheckOptions:\n  readability-identifier-naming.FunctionCase: lower_case\n",
)
INCLUDE = '#include "shape.h"\n'
RENAMED = {
    "include/shape.h": SHAPE + "int BadName();\n",
    "src/area.cc": INCLUDE + "int BadName() { return 1; }\n",
    "src/other.cc": INCLUDE + "int other = BadName();\n",
}


def words(code):
    return re.sub(r"/\*.*?\*/", "", code).split()


def texts(repo, paths):
    return {path: repo.read(path) for path in paths}


def test_fix_mends_a_new_warning_and_leaves_the_old_one(repo):
    start(repo, {"src/other.cc": OLD})
    repo.write({"src/other.cc": OLD + NEW})
    assert repo.lintkit("fix").status == 0
    assert repo.read("src/other.cc") == OLD + FIXED
    assert repo.check().status == 0


def test_check_shows_the_fix_it_as_an_edit(repo):
    start(repo)
    repo.write({"src/other.cc": NEW})
    assert f"+{FIXED}" in repo.lintkit("check", "--format=patch").out


def test_a_rename_reaches_the_header_and_every_source(repo):
    start(repo, NAMING)
    repo.write(RENAMED)
    repo.lintkit("fix")
    expected = {path: text.replace("BadName", "bad_name") for path, text in RENAMED.items()}
    assert texts(repo, RENAMED) == expected


def test_a_fix_it_is_not_made_if_one_source_cannot_follow_it(repo):
    start(repo, NAMING)
    change = RENAMED | {"src/other.cc": INCLUDE + "#define CALL BadName()\nint other = CALL;\n"}
    repo.write(change)
    assert repo.lintkit("fix").status == 1
    assert texts(repo, change) == change


BY_VALUE = checks("performance-unnecessary-value-param")
BIG = "struct Big { Big(const Big&); int size() const; };\nint size(Big big);\n"
DEFINITION = INCLUDE + "int size(Big big) { return big.size(); }\n"


def test_a_fix_it_also_edits_a_header_that_the_change_did_not_touch(repo):
    start(repo, BY_VALUE | {"include/shape.h": BIG, "src/area.cc": ""})
    repo.write({"src/other.cc": DEFINITION})
    repo.lintkit("fix")
    assert all(
        "size(const Big& big)" in repo.read(one) for one in ("include/shape.h", "src/other.cc")
    )


@pytest.mark.parametrize(("table", "paths"), [('exclude = ["/include/"]', []), ("", ["src"])])
def test_a_fix_it_is_not_made_if_one_of_its_files_is_out_of_bounds(repo, table, paths):
    start(repo, BY_VALUE | {"include/shape.h": BIG, "src/area.cc": ""}, table=table)
    repo.write({"src/other.cc": DEFINITION})
    repo.lintkit("fix", *paths)
    assert (repo.read("include/shape.h"), repo.read("src/other.cc")) == (BIG, DEFINITION)


def test_a_fix_it_brings_the_include_that_an_old_warning_would_have_added(repo):
    setter = "struct Big{0} {{ Big big; void set(Big other) {{ big = other; }} }};\n"
    movable = (
        "struct Big { Big(const Big&); Big& operator=(const Big&); Big& operator=(Big&&); };\n"
    )
    start(repo, BY_VALUE | {"src/other.cc": movable + setter.format(1)})
    repo.write({"src/other.cc": movable + setter.format(1) + setter.format(2)})
    repo.lintkit("fix")
    assert repo.read("src/other.cc").count("std::move") == 1
    assert repo.run("cmake", "--build", "build").status == 0


def test_new_code_is_fixed_as_clang_tidy_itself_fixes_it(repo):
    names = "modernize-use-default-member-init", "readability-braces-around-statements"
    start(repo, checks(*names, "readability-redundant-member-init"))
    source = """struct Part { Part(); };
struct A { A() : a(1), b(2) {} int a; int b; };
struct B { B(int n) : a(1), b(n), c(3) {} int a; int b; int c; };
struct C { C(int n) : a(n) /* one, */, b(2) {} int a; int b; };
struct D { D() : part() {} Part part; };
int nested(int n) {
  if (n)
    if (n > 1)
      return 2;
  return 0;
}
"""
    repo.write({"src/other.cc": source})
    repo.lintkit("fix")
    ours = repo.read("src/other.cc")
    repo.write({"src/other.cc": source})
    package = provide_package(shared_context(), "clang-tidy", VERSIONS["clang-tidy"])[0]
    repo.run(package.program("clang-tidy"), "--fix", "-p", "build", "src/other.cc")
    assert words(ours) == words(repo.read("src/other.cc")) != words(source)


@pytest.mark.parametrize("attributes", ["", "* text eol=crlf\n"])
def test_a_file_with_crlf_and_a_byte_order_mark_is_fixed_in_the_right_place(repo, attributes):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    start(repo, {".gitattributes": attributes, "src/other.cc": saved(f"// é\n{OLD}")})
    repo.write({"src/other.cc": saved(f"// é\n{OLD}{NEW}")})
    repo.lintkit("fix")
    assert repo.read("src/other.cc") == saved(f"// é\n{OLD}{FIXED}")


def test_the_formatter_lays_out_what_a_fix_it_wrote(repo):
    table = {"lintkit.toml": preset("clang-tidy"), ".clang-format": "BasedOnStyle: LLVM\n"}
    start(repo, table | checks("readability-braces-around-statements"))
    repo.write({"src/other.cc": "int f(int n) {\n  if (n)\n    return 1;\n  return 0;\n}\n"})
    repo.lintkit("fix")
    assert "  if (n) {\n    return 1;\n  }\n" in repo.read("src/other.cc")


def test_a_source_that_does_not_compile_gets_no_fix_it(repo):
    start(repo)
    repo.write({"src/other.cc": f"{NEW}int broken = undeclared;\n"})
    assert repo.lintkit("fix").status == 2
    assert repo.read("src/other.cc").startswith(NEW)
