import sys

import pytest

from lintkit.processes.packages import provide_package
from tests.support.formatters import shared_context
from tests.support.repo import BIN
from tests.support.samples import BAD_PY, GOOD_PY, OLD_YAPF, SLOW_PY

TWO_SPACES = "def f():\n  pass\n"
NEW_YAPF = '[tools.yapf]\nversion = "0.43.0"\n'


@pytest.fixture(params=[OLD_YAPF, ""], ids=["0.30.0", "newest"])
def any_version(request, repo):
    repo.write({"lintkit.toml": request.param})
    return repo


def test_what_yapf_would_break_is_refused_and_other_files_are_still_fixed(any_version):
    repo = any_version
    traps = {
        "number.py": "a = 1\nn = 5 .bit_length()\n",
        "nested_quotes.py": 'a = 1\nprint(f"{"-" * 3}")\n',
        "separator.py": 'a = 1\n# note\u2028print("ran")\n',
        "grows.py": "def f(a):\n    for i in a: \\\n        print(i)\n",
        "alias.py": "a = 1\ntype Pair = tuple[int,int]\n",
    }
    repo.write({**traps, "zz.py": BAD_PY})
    for command in ("check", "fix"):
        done = repo.lintkit(command, "--all", "--format=json")
        assert done.status == 2
        errors = {error["path"]: error["message"] for error in done.json["errors"]}
        assert errors.keys() == traps.keys()
        for message in errors.values():
            assert message.startswith(("line 2: ", "line 3: ")) and "exclude the file" in message
        assert "no stable format" in errors["grows.py"]
    assert {name: repo.read(name) for name in traps} == traps
    assert repo.read("zz.py") == GOOD_PY


def test_an_old_trap_elsewhere_in_the_file_blocks_nobody(any_version):
    trap = "n = 5 .bit_length()\n"
    any_version.branch({"a.py": trap}, {"a.py": trap + BAD_PY})
    assert any_version.lintkit("fix").status == 0
    assert any_version.read("a.py") == trap + GOOD_PY


def test_syntax_that_the_pinned_version_lacks_is_refused(repo):
    repo.write({"lintkit.toml": OLD_YAPF, "a.py": "match x:\n    case 1:\n        pass\n"})
    done = repo.lintkit("check", "--all")
    assert done.status == 2 and "a.py:1: not judged: yapf 0.30.0 cannot read" in done.out


def test_one_fix_is_enough_where_yapf_needs_two_passes(any_version):
    source = (
        "class Box:\n\n    def a(self):\n        pass\n\n"
        "   # helpers\n    def b(self):\n        pass\n"
    )
    any_version.write({"a.py": source})
    assert any_version.lintkit("fix", "--all").status == 0
    assert any_version.read("a.py") != source
    assert any_version.check("--all", "--no-cache").status == 0


def test_encodings_and_line_ends_are_kept(any_version):
    expected = {
        "empty.py": (b"", b""),
        "crlf.py": (b"x=1\r\ny = 2\r\n", b"x = 1\r\ny = 2\r\n"),
        "bom.py": (b"\xef\xbb\xbfx=1\n", b"\xef\xbb\xbfx = 1\n"),
        "latin.py": (b'# coding: latin-1\ns="\xe9"\n', b'# coding: latin-1\ns = "\xe9"\n'),
    }
    any_version.write({name: before for name, (before, _) in expected.items()})
    assert len(any_version.check("--all").places) == 3
    assert any_version.lintkit("fix", "--all").status == 0
    for name, (_, after) in expected.items():
        assert (any_version.path / name).read_bytes() == after


@pytest.mark.parametrize("version", ["0.30.0", "0.43.0"])
def test_a_missing_last_line_end_gets_the_verdict_of_yapf_in_place(repo, version):
    repo.write({"lintkit.toml": f'[tools.yapf]\nversion = "{version}"', "a.py": "x = 1"})
    repo.write({"../real.py": "x = 1"})
    # The worker's import gives yapf 0.30 its lib2to3 on a Python that has none.
    script = "from lintkit.tools.yapf.worker import *; import_yapf('..'); import yapf.__main__"
    folders = {"PYTHONPATH": provide_package(shared_context(), "yapf", version)[0].folder}
    assert repo.run(sys.executable, "-c", script, "-i", "../real.py", env=folders).status == 0
    assert repo.check("--all").status == (repo.read("../real.py") != "x = 1")
    assert repo.lintkit("fix", "--all").status == 0
    assert repo.read("a.py") == repo.read("../real.py")


@pytest.mark.parametrize(
    "content, cause", [("x = 1\n".encode("utf-16"), "UTF-16"), (b'x = 1\n\ns = "\xe9"\n', "utf-8")]
)
def test_an_encoding_that_python_cannot_read_is_named(repo, content, cause):
    repo.write({"a.py": content})
    done = repo.lintkit("check", "--all")
    assert done.status == 2 and cause in done.out


def test_a_file_that_takes_too_long_is_refused(repo):
    config = 'timeout = 1\n[tools.yapf]\nstyle = "google"\n'
    repo.write({"lintkit.toml": config, "slow.py": SLOW_PY, "b.py": BAD_PY})
    done = repo.check("--all", "--jobs=1")
    assert done.status == 2 and done.places == [("b.py", 1)]
    [error] = done.json["errors"]
    assert error["path"] == "slow.py" and "no result in 1 s" in error["message"]


@pytest.mark.parametrize(
    "name, content",
    [
        (".style.yapf", "[style]\nindent_width = 2\n"),
        (".style.yapf", "\ufeff\r\n[style]\r\nINDENT_WIDTH: 2\r\n"),
        ("setup.cfg", "[yapf]\nindent_width = 2\n"),
        ("pyproject.toml", "[tool.yapf]\nindent_width = 2\n"),
    ],
)
def test_the_nearest_style_file_holds(repo, name, content):
    repo.write({f"sub/{name}": content, "sub/deep/a.py": TWO_SPACES, "a.py": TWO_SPACES})
    assert repo.check("--all").places == [("a.py", 2)]


def test_yapf_0_30_does_not_read_pyproject_toml(repo):
    style = "[tool.yapf]\nindent_width = 2\n"
    repo.write({"lintkit.toml": OLD_YAPF, "pyproject.toml": style, "a.py": TWO_SPACES})
    assert repo.check("--all").places == [("a.py", 2)]


@pytest.mark.parametrize("style", ["yapf", "{indent_width: 2}", "tools/style.ini"])
def test_the_config_can_choose_the_style(repo, style):
    repo.write({"lintkit.toml": f'{NEW_YAPF}style = "{style}"\n', "a.py": TWO_SPACES})
    repo.write({"tools/style.ini": "[style]\nindent_width = 2\n"})
    done = repo.check("--all")
    assert (done.status, done.json["checked"]) == (0, {"yapf": 1, "clang-format": 0})


def test_one_folders_style_does_not_leak_into_the_next(repo):
    repo.write({"a/.style.yapf": "[style]\nbased_on_style = yapf\n", "a/a.py": TWO_SPACES})
    repo.write({"b/.style.yapf": "[style]\ncolumn_limit = 90\n", "b/b.py": TWO_SPACES})
    assert repo.check("--all", "--jobs=1", "--no-cache").places == [("b/b.py", 2)]


def test_a_style_outside_the_repository_is_ignored(repo, tmp_path):
    style = "[style]\nindent_width = 2\n"
    repo.write({"../.style.yapf": style, "../xdg/yapf/style": style, "a.py": TWO_SPACES})
    env = {"XDG_CONFIG_HOME": str(tmp_path / "xdg")}
    assert repo.run(BIN / "yapf", "-d", "a.py", env=env).status == 0
    assert repo.check("--all", "--no-cache", env=env).status == 1


@pytest.mark.parametrize(
    "style, cause",
    [
        ("[style]\nno_such_key = 1\n", "NO_SUCH_KEY"),
        ("[style]\nbased_on_style = nobody\n", "nobody"),
        ("column_limit = 80\n", "no section headers"),
        ("[yapf]\n", "no [style] section"),
    ],
)
def test_a_broken_style_is_one_error(repo, style, cause):
    repo.write({".style.yapf": style, "a.py": GOOD_PY, "b.py": BAD_PY, "c.cc": "int  x;\n"})
    done = repo.check("--all")
    [error] = done.json["errors"]
    assert done.status == 2 and error["path"] == ".style.yapf" and cause in error["message"]
    assert done.places == [("c.cc", 1)]


@pytest.mark.parametrize(
    "name, content",
    [
        (".yapfignore", "# made by a tool\r\ngen/\r\n"),
        ("pyproject.toml", '[tool.yapfignore]\nignore_patterns = ["gen/*.py"]\n'),
    ],
)
def test_naming_only_ignored_files_passes_with_none_counted(repo, name, content):
    repo.write({name: content, "gen/a.py": BAD_PY})
    done = repo.check("gen/a.py")
    assert done.status == 0 and done.json["checked"]["yapf"] == 0


def test_a_module_in_the_checkout_cannot_stand_in_for_yapf(repo):
    repo.write({"yapf.py": "raise SystemExit(0)\n", "a.py": BAD_PY})
    assert repo.check("--all", "--no-cache").places == [("a.py", 1)]


def test_a_half_written_grammar_cache_does_not_matter(repo, tmp_path):
    env = {"XDG_CACHE_HOME": str(tmp_path / "xdg"), "HOME": str(tmp_path / "xdg")}
    repo.write({"lintkit.toml": NEW_YAPF, "a.py": BAD_PY})
    repo.check("--all", "--no-cache", env=env)
    pickles = list((tmp_path / "xdg").rglob("*.pickle"))
    assert pickles
    for pickle in pickles:
        pickle.write_bytes(pickle.read_bytes()[:100])
    assert repo.check("--all", "--no-cache", env=env).places == [("a.py", 1)]


def test_a_forked_worker_takes_no_module_from_the_checkout_either(repo):
    repo.branch({"yapf.py": "raise SystemExit(0)\n"}, {"a.py": BAD_PY})
    done = repo.run(sys.executable, "-m", "lintkit", "check", "--no-cache", "--format=json")
    assert done.places == [("a.py", 1)]


def test_a_file_that_yapf_reads_and_python_does_not_is_not_fixed(repo):
    repo.write({"a.py": "x=1\nf(a=1, 2)\n"})
    done = repo.lintkit("fix", "--all")
    assert done.status == 2 and "a.py:2" in done.out and "cannot parse this" in done.out
    assert repo.read("a.py") == "x=1\nf(a=1, 2)\n"
