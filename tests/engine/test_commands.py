"""What a tool's run means, and how tools work together."""

import sys

import pytest

from tests.support import needs
from tests.support.repo import LINTKIT
from tests.support.tools import FIND_BAD, config, found, replacing, script, script_command

COPIES = """import pathlib, sys
print("run", file=open(LOG, "a"))
original, copy = pathlib.Path("original.txt"), pathlib.Path("sub/copy.md")
if "--fix" in sys.argv:
    copy.write_text(original.read_text())
elif not original.exists() or original.read_text() != copy.read_text():
    sys.exit("sub/copy.md is out of date")
"""


def printing(text, status=1):
    return f"import sys\nprint({text})\nsys.exit({status})\n"


@pytest.fixture
def copies(repo, tmp_path):
    def set_up(more=""):
        table = script(words=(), more=f'scope = "project"\n{more}')
        files = {"original.txt": "a\n", "other.txt": "", "sub/copy.md": "a\n"}
        source = COPIES.replace("LOG", repr(str(tmp_path / "log")))
        repo.branch(config(table) | files | {"ci/mine.py": source})
        return repo

    return set_up


def test_a_project_tool_runs_once_when_a_file_changes_or_goes(copies, tmp_path):
    repo = copies()
    repo.write({"unrelated.md": ""})
    assert repo.check().status == 0 and not (tmp_path / "log").exists()
    repo.write({"other.txt": "b\n", "new.txt": ""})
    assert repo.check().status == 0 and (tmp_path / "log").read_text() == "run\n"
    repo.git("stash", "--include-untracked")
    (repo.path / "original.txt").unlink()
    [finding] = repo.check().json["findings"]
    assert finding["message"] == "sub/copy.md is out of date"


def test_a_linters_fix_rewrites_a_file_that_it_was_not_given(copies):
    repo = copies(f"fix = {script_command('mine', '--fix')}")
    repo.write({"original.txt": "b\n"})
    assert "+b" in repo.lintkit("check").out and repo.read("sub/copy.md") == "a\n"
    assert repo.lintkit("fix").status == 0 and repo.read("sub/copy.md") == "b\n"


def test_a_failure_with_no_place_is_never_old(repo):
    repo.branch(config(script()) | {"ci/mine.py": printing("'a.txt is wrong'"), "a.txt": "a\n"})
    repo.write({"a.txt": "b\n"})
    [finding] = repo.check().json["findings"]
    assert (finding["path"], finding["message"]) == ("a.txt", "a.txt is wrong")


def test_old_messages_do_not_explain_a_new_complaint(repo):
    source = "print('a.txt:1: old\\n')\n" + printing("open('a.txt').read().count('x') * 'Invalid.'")
    repo.branch(config(script()) | {"ci/mine.py": source, "a.txt": "a\n"}, {"a.txt": "a\nb\n"})
    assert repo.check().status == 0
    repo.write({"a.txt": "a\nx\n"})
    assert "Invalid." in repo.check().json["findings"][0]["message"]


def test_a_count_of_the_messages_is_no_new_output(repo):
    source = FIND_BAD.replace(
        "sys.exit", 'print(f"Found {len(found)} error" + "s" * len(found[1:]))\nsys.exit'
    )
    repo.branch(config(script()) | {"ci/mine.py": source, "a.txt": "bad\nbad too\n"})
    repo.write({"a.txt": "bad\n"})
    assert repo.check().status == 0


def test_a_wrapped_message_is_new_if_a_later_line_is(repo):
    source = printing("'a.txt:1: this does not fit\\n  expected', open('a.txt').readlines()[1]")
    repo.branch(
        config(script()) | {"ci/mine.py": source, "a.txt": "a\nint\n"}, {"a.txt": "a\nstr\n"}
    )
    assert repo.check().json["findings"][0]["message"] == "this does not fit\n  expected str"


def test_a_pattern_gives_the_place_and_the_code_and_exit_codes_say_what_ran(repo):
    place = r"(?P<path>\S+) (?P<line>\d+),(?P<column>\d+)"
    pattern = rf"pattern = '(?P<code>MD\d+) at {place}: (?P<message>.*)'"
    repo.write({"ci/mine.py": printing("'MD7 at a.txt 2,3: wrong'", 4), "a.txt": "a\nb\n"})
    repo.write(config(script(more=pattern)))
    assert repo.check().status == 2
    repo.write(config(script(more=f"{pattern}\nexit-codes = [4]\nlevel = 'warning'")))
    done = repo.lintkit("check")
    assert done.status == 0 and "a.txt:2:3: warning: MD7 wrong [mine]" in done.out


def test_a_crash_is_never_cached(repo, tmp_path):
    source = printing("'a.txt:1: old'", f"int(open({str(tmp_path / 'status')!r}).read())")
    repo.branch(config(script(more="reads = []")) | {"ci/mine.py": source, "a.txt": "a\n"})
    repo.write({"a.txt": "a\nb\n", "../status": "127"})
    assert repo.check().status == 2
    repo.write({"../status": "1"})
    assert repo.check().status == 0


@pytest.mark.parametrize("word", ["{path}", "{paths}"])
def test_a_broken_tool_is_reported_once(repo, word):
    repo.write(config(script(words=[word])) | {"ci/mine.py": "import absent\n"})
    repo.write({f"{n}.txt": "" for n in range(6)})
    done = repo.run(LINTKIT, "check")
    assert done.status == 2 and done.out.count("Traceback") == 1


def test_a_hang_is_narrowed_to_its_file_and_its_half_written_text_is_dropped(repo):
    source = "import sys, time\nif '2.txt' in sys.argv: open(sys.argv[1], 'w'), time.sleep(60)\n"
    table = script(kind="format", more="timeout = 2")
    repo.write(config(table) | {"ci/mine.py": source + replacing("a", "b")})
    repo.write({"1.txt": "a\n", "2.txt": "a\n"})
    done = repo.lintkit("fix", "--format=json")
    assert [error["path"] for error in done.json["errors"]] == ["2.txt"]
    assert (repo.read("1.txt"), repo.read("2.txt")) == ("b\n", "a\n")


@pytest.mark.parametrize("order", [("first", "second"), ("second", "first")])
def test_check_shows_what_fix_writes_after_two_formatters(repo, order):
    repo.write({"ci/first.py": replacing("a", "b"), "ci/second.py": replacing("b", "c")})
    repo.write(config(*(script(name, "format") for name in order)) | {"x.txt": "a\n"})
    [finding] = repo.check().json["findings"]
    assert finding["replacement"] == "c\n" and " and ".join(order) in finding["message"]
    assert repo.lintkit("fix").status == 0 and repo.read("x.txt") == "c\n"


def test_formatters_that_undo_each_other_are_refused_on_your_lines_alone(repo):
    tables = script("first", "format"), script("second", "format")
    scripts = {"ci/first.py": replacing("a b", "a  b"), "ci/second.py": replacing("a  b", "a b")}
    repo.branch(config(*tables) | scripts | {"x.txt": "a b\n"}, {"x.txt": "a b\nc\n"})
    assert repo.check().status == 0
    repo.write({"x.txt": "a b\nc a b\n"})
    assert "first and second undo each other" in repo.check().json["errors"][0]["message"]


def test_a_built_in_formatter_and_a_fixer_are_one_pipeline(repo):
    table = script(kind="format", include="a.py")
    repo.branch({"lintkit.toml": table, "ci/mine.py": replacing("y = 2", "y=3"), "a.py": "x=1\n"})
    repo.write({"a.py": "x=1\ny=2\n"})
    assert repo.lintkit("fix").status == 0 and repo.read("a.py") == "x=1\ny = 3\n"


def test_a_linter_judges_the_file_as_it_is_beside_a_formatter(repo):
    scripts = {"ci/mine.py": FIND_BAD, "ci/tidy.py": replacing("\n\n", "\n")}
    repo.write(config(script("tidy", "format"), script()) | scripts | {"a.txt": "a\n\nbad\n"})
    assert found(repo.check()) == [("mine", "a.txt", 3), ("tidy", "a.txt", 2)]


def test_a_fixer_that_exits_1_gives_a_diff_and_its_messages_point_at_the_file_as_it_is(repo):
    source = replacing("\n\n", "\n") + FIND_BAD.replace("bool(found)", "bool(found) or was")
    source = "was = b'\\n\\n' in open('a.txt', 'rb').read()\n" + source
    repo.write(config(script()) | {"ci/mine.py": source, "a.txt": "a\n\nb\n"})
    assert repo.lintkit("fix").status == 0 and repo.read("a.txt") == "a\nb\n"
    repo.write({"a.txt": "a\n\nbad\n"})
    assert repo.check().places == [("a.txt", 2), ("a.txt", 3)]


def test_a_formatter_that_rewrites_its_file_and_prints_a_report_gives_the_file(repo):
    source = replacing("old", "new") + "print('formatted', sys.argv[1])\n"
    repo.write(config(script(kind="format", words=["{path}"])) | {"ci/mine.py": source})
    repo.write({"notes.txt": "some old text\n"})
    repo.lintkit("fix")
    assert repo.read("notes.txt") == "some new text\n"


@needs.posix
@pytest.mark.parametrize("how", ["path", "import hook"])
def test_an_editable_install_leads_to_the_checkout(repo, tmp_path, how):
    assert repo.run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv").status == 0
    [site] = tmp_path.glob("venv/lib/*/site-packages")
    (site / "finder.py").write_text(
        "import importlib.util, sys\nclass Finder:\n    @staticmethod\n"
        "    def find_spec(name, path=None, target=None):\n        if name == 'lib':\n"
        f"            lib = '{repo.path}/src/lib.py'\n"
        "            return importlib.util.spec_from_file_location(name, lib)\n"
        "sys.meta_path.append(Finder)\n"
    )
    (site / "own.pth").write_text(f"{repo.path}/src\n" if how == "path" else "import finder\n")
    table = f'[tools.mine]\nlint = ["{tmp_path}/venv/bin/python", "ci/mine.py"]\n'
    table += 'scope = "project"\ninclude = ["*.py"]\n'
    source = "import lib\nif lib.BROKEN:\n    raise SystemExit('a.txt:1: broken')\n"
    repo.branch(
        config(table) | {"ci/mine.py": source, "src/lib.py": "BROKEN = 0\n", "a.txt": "a\n"}
    )
    repo.write({"src/lib.py": "BROKEN = 1\n"})
    assert repo.check().places == [("a.txt", 1)]


def test_two_formatters_take_thirty_files_in_as_few_calls_as_two_and_then_in_none(repo, tmp_path):
    log = tmp_path / "log"
    counting = f"print(file=open({str(log)!r}, 'a'))\n"
    tables = [script(name, "format", more="reads = []") for name in ("one", "two")]
    repo.branch(
        config(*tables)
        | {"ci/one.py": counting + replacing("a", "b"), "ci/two.py": counting + replacing("b", "c")}
    )

    def calls(files, *options):
        log.write_text("")
        repo.write({f"{number}.txt": f"a{number}\n" for number in range(files)})
        assert len(repo.check("--jobs=1", *options).places) == files
        return len(log.read_text())

    calls(2, "--no-cache")  # from this one on, they are known to write
    assert 0 < calls(2, "--no-cache") == calls(30)
    assert calls(30) == 0
