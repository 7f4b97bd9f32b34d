from pathlib import Path

import pytest

from lintkit.processes.packages import provide_package
from lintkit.tools.clang_format.wheel import binary
from tests.support import needs
from tests.support.formatters import shared_context
from tests.support.repo import Repo
from tests.support.samples import BAD_CC, GOOD_CC, OLD_CLANG_FORMAT

FOUR_SPACES = "void f() {\n    g();\n    h();\n}\n"
# The version beside lintkit may be as old as 6.
NEWEST = "23.1.8"
NEWEST_CONFIG = f'[tools.clang-format]\nversion = "{NEWEST}"\n'


def program(version=NEWEST):
    return binary(provide_package(shared_context(), "clang-format", version)[0])


@pytest.fixture(params=[OLD_CLANG_FORMAT, NEWEST_CONFIG], ids=["11.1.0", "newest"])
def any_version(request, repo):
    repo.write({"lintkit.toml": request.param})
    return repo


def test_one_fix_is_enough_where_clang_format_needs_many_passes(any_version):
    colours = "RED GREEN BLUE CYAN MAGENTA YELLOW BLACK WHITE ORANGE PURPLE BROWN PINK GRAY TEAL"
    macro = "#define COLORS(C) " + " ".join(f"C({name})" for name in colours.split()) + "\n"
    any_version.write({".clang-format": "BasedOnStyle: Google\n", "a.h": macro})
    assert any_version.check("--all").status == 1
    assert any_version.lintkit("fix", "--all").status == 0
    assert any_version.check("--all", "--no-cache").status == 0


def test_the_ignore_list_holds_under_every_version(any_version):
    any_version.write({".clang-format-ignore": "gen/*\n", "gen/a.cc": BAD_CC, "b.cc": BAD_CC})
    assert any_version.lintkit("fix", "--all").status == 0
    assert (any_version.read("gen/a.cc"), any_version.read("b.cc")) == (BAD_CC, GOOD_CC)


@pytest.mark.parametrize("version", ["19.1.7", NEWEST])
def test_the_ignore_list_is_read_as_clang_format_reads_it(repo, version):
    lists = [
        "*.cc",
        "sub/*",
        "sub/**",
        "**/b.cc",
        "sub/**/b.cc",
        "[ab].cc",
        "[!a].cc",
        "./sub/?.cc",
        "# a.cc\r\n\r\n  b.cc  \r\n",
        "sub",
        "sub/",
        "s*b/*/*",
        "[a-b].c[c-]",
        "!sub/*.cc",
        "**\n!sub/*\nsub/b.cc",
        "*.cc\n! a.cc",
        "",
    ]
    names = ["a.cc", "b.cc", "sub/a.cc", "sub/b.cc", "sub/deep/b.cc"]
    paths = [f"{n}/{name}" for n in range(len(lists)) for name in names]
    repo.write({f"{n}/.clang-format-ignore": patterns for n, patterns in enumerate(lists)})
    repo.write({".clang-format-ignore": "*/a.cc\n", **dict.fromkeys(paths, BAD_CC)})
    repo.write({"lintkit.toml": f'[tools.clang-format]\nversion = "{version}"'})
    ignored = repo.run(program(version), "--list-ignored", *paths).out.split()
    assert {path for path, _ in repo.check("--all").places} == set(paths) - set(ignored)


@needs.posix
def test_links_pointers_and_binary_files_are_skipped(repo):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
    repo.write({"pointer.h": pointer, "data.h": b"int  \0\1x;\n", "real.txt": BAD_CC})
    (repo.path / "link.h").symlink_to("real.txt")
    before = repo.contents()
    done = repo.lintkit("fix", "--all", "--format=json")
    assert done.status == 0 and done.json["checked"]["clang-format"] == 0
    assert repo.contents() == before and (repo.path / "link.h").is_symlink()


def test_a_header_taken_for_objective_c_is_refused_with_the_cause(any_version):
    any_version.write({".clang-format": "Language: Cpp\n", "a.h": "struct CGRect {int w;};\n"})
    done = any_version.lintkit("check", "--all")
    assert done.status == 2 and "a.h: not judged" in done.out and "Objective-C" in done.out


def test_a_style_key_that_the_version_lacks_is_one_error(any_version):
    any_version.write({".clang-format": "NoSuchKey: 1\n", "a.cc": GOOD_CC, "sub/b.cc": BAD_CC})
    [error] = any_version.check("--all").json["errors"]
    assert error["path"] == ".clang-format" and "unknown key 'NoSuchKey'" in error["message"]


def test_the_nearest_style_holds_and_can_inherit(repo):
    repo.write(
        {".clang-format": "\ufeffIndentWidth: 4\r\n", "own/_clang-format": "ColumnLimit: 90\n"}
    )
    repo.write({"heir/.clang-format": "BasedOnStyle: InheritParentConfig\n"})
    repo.write(dict.fromkeys(["sub/a.cc", "own/a.cc", "heir/a.cc"], FOUR_SPACES))
    assert {path for path, _ in repo.check("--all").places} == {"own/a.cc"}


@needs.posix
def test_a_style_can_be_a_link(repo):
    repo.write({"tools/style.yaml": "IndentWidth: 4\n", "a.cc": FOUR_SPACES})
    (repo.path / ".clang-format").symlink_to("tools/style.yaml")
    assert repo.check("--all").status == 0
    repo.branch({}, {"tools/style.yaml": "IndentWidth: 3\n"})
    assert repo.check().status == 1


@pytest.mark.parametrize("own", [{}, {".clang-format": "BasedOnStyle: InheritParentConfig\n"}])
def test_a_style_outside_the_repository_is_ignored(repo, tmp_path, own):
    repo.write({"../.clang-format": "IndentWidth: 4\n", "a.cc": FOUR_SPACES, **own})
    repo.write({"lintkit.toml": NEWEST_CONFIG})
    assert repo.check("--all", "--no-cache", env={"TMPDIR": str(tmp_path)}).status == 1


@pytest.mark.parametrize("style", ["webkit", "{IndentWidth: 4}", "file:tools/style.yaml"])
def test_the_config_can_choose_the_style(repo, style):
    repo.write({"lintkit.toml": f'[tools.clang-format]\nstyle = "{style}"\n'})
    repo.write({"tools/style.yaml": "IndentWidth: 4\n", "a.cc": "struct A {\n    int a;\n};\n"})
    assert repo.check("--all").status == 0


def test_a_files_own_header_is_included_first(repo):
    source = '#include "zoo.h"\n#include "ant.h"\n'
    repo.write({"zoo.cc": source, "other.cc": source})
    for _ in ("cold", "cached"):
        assert [path for path, _ in repo.check("--all").places] == ["other.cc"]


def test_bytes_line_ends_and_upper_case_names_are_handled(any_version):
    any_version.write({"A.CPP": b"\xef\xbb\xbfint  a; // \xe9\r\nint b;\r\n"})
    assert any_version.lintkit("fix", "--all").status == 0
    assert (any_version.path / "A.CPP").read_bytes() == b"\xef\xbb\xbfint a; // \xe9\r\nint b;\r\n"


def test_an_executable_can_be_named(repo):
    repo.write({"a.cc": BAD_CC})
    for executable, version, status, said in (
        (program(), "", 1, "+int x;"),
        (program(), 'version = "3"', 2, "but the config asks for 3"),
        ("clang-format-0", "", 2, "clang-format-0 is not installed"),
    ):
        repo.write(
            {"lintkit.toml": f"[tools.clang-format]\nexecutable = '{executable}'\n{version}"}
        )
        done = repo.lintkit("check", "--all")
        assert done.status == status and said in done.out


@pytest.mark.parametrize(
    "styles",
    [
        {"lib": "BasedOnStyle: InheritParentConfig=../a/wide", "a/wide": "IndentWidth: 4"},
        {"": "BasedOnStyle: 'InheritParentConfig=styles' # why\r\n", "styles": "IndentWidth: 4"},
        {
            "lib": "{BasedOnStyle: InheritParentConfig=../styles/wide, ColumnLimit: 90}",
            "styles/wide": "BasedOnStyle: InheritParentConfig",
            "styles": "IndentWidth: 4",
            "": "IndentWidth: 3",
        },
    ],
)
def test_a_style_can_name_the_folder_that_it_inherits_from(repo, styles):
    repo.write({Path(folder, ".clang-format"): text for folder, text in styles.items()})
    repo.write({"lib/a.cc": "void f() { g(); h(); }\n", "lintkit.toml": NEWEST_CONFIG})
    assert repo.run(program(), "lib/a.cc").out == FOUR_SPACES
    assert repo.lintkit("fix", "--all").status == 0 and repo.read("lib/a.cc") == FOUR_SPACES


@pytest.mark.parametrize("folder, said", [(".", "from itself"), ("..", "has no .clang-format")])
def test_a_parent_style_that_cannot_be_had_is_an_error(repo, folder, said):
    repo.write({".clang-format": f"BasedOnStyle: InheritParentConfig={folder}\n", "a.cc": GOOD_CC})
    repo.write({"../.clang-format": "IndentWidth: 4\n"})
    done = repo.lintkit("check", "--all")
    assert done.status == 2 and said in done.out


@needs.posix
def test_a_style_in_a_submodule_is_the_one_at_its_recorded_commit(repo, tmp_path):
    styles = Repo.create(tmp_path / "styles")
    styles.commit({"clang.yaml": "IndentWidth: 4\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", styles.path, "sub")
    (repo.path / ".clang-format").symlink_to("sub/clang.yaml")
    repo.stage({"a.cc": FOUR_SPACES})
    repo.write({"sub/clang.yaml": "IndentWidth: 3\n"})
    assert repo.check("--all").status == 0
    assert repo.check("--staged", env={"GIT_DIR": ".git"}).status == 0
    repo.git("submodule", "deinit", "--quiet", "--force", "sub")
    done = repo.lintkit("check", "--all")
    assert done.status == 2 and "git submodule update" in done.out
