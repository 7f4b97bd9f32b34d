"""Formatters and linters that lintkit knows nothing about."""

import json
import sys

import pytest

pytestmark = pytest.mark.quick

UPPER = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read().upper())\n"
FIND_BAD = """import sys
for number, line in enumerate(open(sys.argv[1]), 1):
    if "bad" in line:
        print(f"{sys.argv[1]}:{number}:1: bad word in {sys.argv[1]}")
"""


def tool(kind, script, more="", include="*.txt"):
    command = json.dumps([sys.executable, "-S", "ci/tool.py", "{path}"])
    config = f'[tools.mine]\n{kind} = {command}\ninclude = ["{include}"]\n{more}\n'
    return {"lintkit.toml": f"{config}[tools.yapf]\nenabled = false\n", "ci/tool.py": script}


def logging(script, log):
    return f"import sys\nprint(sys.argv[1], file=open({str(log)!r}, 'a'))\n{script}"


def test_a_formatter_fixes_only_your_lines(repo):
    trim = "import sys\nsys.stdout.write(sys.stdin.read().replace(' \\n', '\\n'))\n"
    repo.branch(tool("format", trim) | {"a.txt": "old \nA\n"}, {"a.txt": "old \nA\nnew \n"})
    [finding] = repo.check().json["findings"]
    assert (finding["line"], finding["replacement"]) == (3, "new\n")
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.txt") == "old \nA\nnew\n"


def test_a_formatter_is_repeated_to_its_fixed_point(repo):
    one_step = "import sys\nsys.stdout.write(sys.stdin.read().replace('  ', ' ', 1))\n"
    repo.write(tool("format", one_step) | {"a.txt": "a    b\n"})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.txt") == "a b\n"


def test_an_in_place_formatter_rewrites_only_a_copy(repo):
    script = "import sys\nopen(sys.argv[1], 'w').write('B\\n')\nopen('cache', 'w')\nprint('done')\n"
    repo.write(tool("format", script, "in-place = true") | {"a.txt": "b\n"})
    before = repo.contents()
    assert repo.check().json["findings"][0]["replacement"] == "B\n"
    assert repo.contents() == before


@pytest.mark.parametrize("kind, script", [("format", UPPER), ("lint", FIND_BAD)])
def test_staged_gives_a_tool_the_staged_text_and_the_staged_script(repo, kind, script):
    repo.commit(tool(kind, script))
    repo.stage({"a.txt": "bad\n", "b.txt": "GOOD\n"})
    repo.write({"a.txt": "GOOD\n", "b.txt": "bad\n", "ci/tool.py": "raise SystemExit(3)\n"})
    done = repo.check("--staged")
    assert (done.status, done.places) == (1, [("a.txt", 1)])


def test_a_script_in_the_repository_runs_from_any_folder(repo):
    repo.write(
        {
            "lintkit.toml": '[tools.mine]\nlint = ["./ci/check", "{path}"]\ninclude = ["*.txt"]\n',
            "ci/check": f"#!{sys.executable}\n{FIND_BAD}",
            "-x.txt": "bad\n",
            "sub/a: größe.txt": "ok\nbad\n",
        }
    )
    assert repo.check(cwd="sub").places == [("-x.txt", 1), ("sub/a: größe.txt", 2)]


def test_a_formatter_with_reads_is_not_run_again_when_another_file_changes(repo, tmp_path):
    log = tmp_path / "log"
    repo.write(tool("format", logging(UPPER, log), "reads = []") | {"a.txt": "A\n", "b.txt": "B\n"})
    repo.check()
    repo.write({"b.txt": "C\n"})
    assert repo.check().status == 0
    assert sorted(log.read_text().split()) == ["a.txt", "b.txt", "b.txt"]


def test_the_cache_follows_a_module_that_the_script_imports(repo):
    script = "import sys\nfrom helper import change\nsys.stdout.write(change(sys.stdin.read()))\n"
    repo.write(tool("format", script, include="*.py") | {"ci/helper.py": "change = str\n"})
    repo.write({"a.py": "a\n"})
    assert repo.check("a.py").status == 0
    repo.write({"ci/helper.py": "change = str.upper\n"})
    assert repo.check("a.py").status == 1


@pytest.mark.parametrize("more", ["", 'reads = ["/data/"]'])
def test_the_cache_follows_any_file_that_a_linter_reads(repo, more):
    script = FIND_BAD.replace('"bad"', "open('data/word').read()")
    repo.write(tool("lint", script, more) | {"a.txt": "one\n", "data/word": "two"})
    assert repo.check().status == 0
    repo.write({"data/word": "one"})
    assert repo.check().status == 1


def test_reads_keeps_a_linters_verdicts_when_other_files_change(repo, tmp_path):
    log = tmp_path / "log"
    repo.write(tool("lint", logging(FIND_BAD, log), "reads = []") | {"a.txt": "a\n"})
    repo.check()
    repo.write({"b.txt": "b\n"})
    repo.check()
    assert log.read_text().split() == ["a.txt", "b.txt"]


def test_a_renamed_file_keeps_its_old_messages_even_with_its_config_moved(repo):
    files = {"one/a.txt": "bad\n", "one/mine.cfg": "x\n"}
    repo.branch(tool("lint", FIND_BAD, 'config-files = ["mine.cfg"]') | files)
    repo.git("mv", "one/a.txt", "one/b.txt")
    assert repo.check().status == 0
    repo.git("mv", "one", "two")
    assert repo.check().status == 0
    assert repo.check("--all").places == [("two/b.txt", 1)]


def test_a_message_about_the_whole_file_stays_old_when_a_line_is_put_on_top(repo):
    repo.branch(tool("lint", "print('-:1: no title')") | {"a.txt": "a\n"}, {"a.txt": "b\na\n"})
    assert repo.check().status == 0
    assert repo.check("--all").status == 1


def test_a_tool_gets_no_token(repo):
    script = "import os\nprint('-:1:', os.environ.get('MY_TOKEN'))\n"
    repo.write(tool("lint", script) | {"a.txt": "a\n"})
    assert repo.check(env={"MY_TOKEN": "x"}).json["findings"][0]["message"] == "None"


@pytest.mark.parametrize(
    "kind, script, cause",
    [
        ("lint", "print('a.txt:1: one')\nraise SystemExit(127)", "status 127"),
        ("lint", "import os\nos.kill(os.getpid(), 9)", "was killed"),
        ("lint", "while True: print('x' * 99999)", "printed more than 32 MiB"),
        ("lint", "print('a.txt:1: fatal error: no b.h')", "no b.h"),
        ("format", "print('1 file left unchanged')", "in-place = true"),
        ("lint", "print('a.txt:1: one')\n1 / 0", "ZeroDivisionError"),
        ("lint", "import time\ntime.sleep(60)", "no result in 2 s"),
        ("format", "print('A')\nraise SystemExit(1)", "tools.mine.format ended with status 1"),
        ("format", "", "printed nothing"),
    ],
)
def test_a_tool_that_fails_is_never_green(repo, kind, script, cause):
    files = tool(kind, f"import sys\nsys.tracebacklimit = 1\n{script}") | {"a.txt": "a\n"}
    repo.write(files | {"lintkit.toml": "timeout = 2\n" + files["lintkit.toml"]})
    done = repo.run(sys.executable, "-m", "lintkit", "fix", "--format=json")
    [error] = done.json["errors"]
    assert (done.status, error["path"], repo.read("a.txt")) == (2, "a.txt", "a\n")
    assert cause in error["message"]


def test_a_missing_program_is_one_error_that_names_the_key(repo):
    config = '[tools.mine]\nlint = ["no-such-program"]\ninclude = ["*.txt"]\n'
    repo.write({"lintkit.toml": config, "a.txt": "a\n", "b.txt": "b\n"})
    done = repo.check()
    [error] = done.json["errors"]
    assert done.status == 2 and error["message"].startswith("tools.mine.lint: there is no program")
