"""Each file has one fix, and it does no harm, however many fixers take part."""

import json
import sys

import pytest

from tests.support import fixers, hooks, needs, tools
from tests.support.repo import LINTKIT

ISORT, BLACK = "isort --profile=black", "black -q"
RUFF_FORMAT = "ruff format"
OLD_IMPORT = "from os.path import join\n"


def ruff(rules):
    return f"ruff check --fix --target-version=py311 --select={rules}"


def commit_with_hook(repo):
    repo.lintkit("install", "--fix")
    repo.git("add", "--all")
    return repo.run("git", "commit", "-m", "change")


UNSORTED = "import sys\nimport os\n\nprint( os,sys )\ny=2\n"
SORTED = "import os\nimport sys\n\nprint(os, sys)\ny = 2\n"


@pytest.mark.parametrize(
    ("commands", "text", "fixed"),
    [
        ((ISORT, BLACK), UNSORTED, SORTED),
        ((ruff("F"), RUFF_FORMAT), 'x=1\ny = 2\nz = f"a"\n', 'x = 1\ny = 2\nz = "a"\n'),
    ],
    ids=["isort and black", "ruff and ruff-format"],
)
def test_the_filter_prints_the_fix_of_two_tools_once(repo, commands, text, fixed):
    repo.branch(fixers.config(*commands))
    done = repo.lintkit("fix", "-", "--stdin-filename=a.py", stdin=text.encode())
    assert (done.status, done.out) == (0, fixed)


def test_the_fixing_hook_shows_the_diff_that_it_made(repo):
    repo.branch(fixers.config(ISORT, BLACK), {"a.py": UNSORTED})
    rows = commit_with_hook(repo).all.partition("@@\n")[2].splitlines(keepends=True)
    assert "".join(row[1:] for row in rows if row[0] in " +") == SORTED


@pytest.mark.parametrize(
    ("old", "change", "fixed"),
    [
        ("\nW = 0\nX = 1\nZ = 2\n", 'Y = f"x"\n', 'Y = "x"\n'),
        ("", 'Y = f"x"\n', 'Y = "x"\n'),
        ("import sys\n", "import json\nimport abc\n\nY = abc, sys\n", None),
    ],
    ids=["far away", "on the next line", "in a block that is sorted"],
)
def test_an_old_unused_import_stays_for_the_modules_that_take_it(repo, old, change, fixed):
    base = {"a.py": OLD_IMPORT + old, "b.py": "from a import join\n"}
    repo.branch(fixers.config(ruff("F,I" if fixed is None else "F")) | base)
    repo.write({"a.py": OLD_IMPORT + old + change})
    assert repo.lintkit("fix").status == 0
    in_order = f"import abc\nimport sys\n{OLD_IMPORT}\nY = abc, sys\n"
    assert repo.read("a.py") == (OLD_IMPORT + old + fixed if fixed else in_order)


def test_an_old_unused_import_in_a_function_stays_too(repo):
    old = "def f():\n    import json\n    return 1\n\n\nX = 1\nZ = 2\n"
    repo.branch(fixers.config(ruff("F")) | {"a.py": old}, {"a.py": old + 'Y = f"x"\n'})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") == old + 'Y = "x"\n'


def test_the_fixing_hook_commits_a_module_whose_old_import_still_works(repo):
    old = f"{OLD_IMPORT}\nX = 1\n"
    repo.branch(fixers.config(ruff("F")) | {"a.py": old}, {"a.py": old + 'Y = f"x"\n'})
    assert commit_with_hook(repo).status == 0
    assert repo.git("show", "HEAD:a.py") == old + 'Y = "x"'


class TestAFixThatTakesInAnOldEdit:
    OLD = "from typing import List\n\nw = 0\nA: List[int] = []\nx = 1\nz = 2\n"
    NEW = OLD + "B: List[str] = []\n"

    @pytest.fixture(autouse=True)
    def change(self, repo):
        repo.branch(fixers.config(ruff("UP,F")) | {"a.py": self.OLD}, {"a.py": self.NEW})

    def test_is_made_by_fix(self, repo):
        assert repo.lintkit("fix").status == 0
        assert "List" not in repo.read("a.py")

    def test_is_made_by_run(self, repo):
        repo.git("add", "a.py")
        assert repo.lintkit("run").status == 1
        assert "List" not in repo.read("a.py")

    def test_is_left_by_the_hook(self, repo):
        done = commit_with_hook(repo)
        assert done.status == 1 and "old problems too" in done.all
        assert repo.run("git", "show", ":a.py").out == repo.read("a.py") == self.NEW

    def test_is_left_by_the_filter(self, repo):
        done = repo.lintkit("fix", "-", "--stdin-filename=a.py", stdin=self.NEW.encode())
        assert (done.status, done.out) == (0, self.NEW)


def test_the_filter_does_not_reword_the_old_lines_around_a_new_one(repo):
    first, last = "a = set([1])\n", "c = set([3])\n"
    repo.branch(fixers.config("pyupgrade") | {"a.py": first + last})
    text = f"{first}b = set([2])\n{last}"
    fixed = repo.lintkit("fix", "-", "--stdin-filename=a.py", stdin=text.encode()).out
    assert fixed.startswith(first) and fixed.endswith(last)


@pytest.mark.parametrize("hint", ['"A"', 'typing.List["A"]'])
def test_a_string_that_becomes_code_brings_the_import_that_allows_it(repo, hint):
    settings = '[lint.isort]\nrequired-imports = ["from __future__ import annotations"]\n'
    old = "import typing\n\nT = typing.Any\n\n\nclass A:\n    x = 1\n    y = 2\n"
    repo.branch(fixers.config(ruff("I002,UP,F")) | {"ruff.toml": settings, "a.py": old})
    # The parentheses give ruff something to fix at once. The quotes go once the import is there.
    repo.write({"a.py": f"{old}\n    def copy(self) -> {hint}:\n        return print((1))\n"})
    assert repo.lintkit("fix").status == 0
    # Without the import, Python 3.11 would raise NameError at `A`.
    fixed = repo.read("a.py")
    assert '"A"' not in fixed and fixed.startswith("from __future__ import annotations\n")


@needs.posix
class TestAScriptThatEmptiesFiles:
    def fix(self, repo, text, ending=""):
        script = f'#!/bin/sh\nfor f; do missing-program < "$f" > new; mv new "$f"; done\n{ending}\n'
        hooks.write_scripts(repo, {"tidy.sh": script})
        repo.branch(hooks.config(hooks.local("tidy", "tidy.sh", "script", files=r"\.txt$")))
        repo.stage({"a.txt": text})
        return repo.lintkit("fix")

    def test_is_refused_although_it_passes(self, repo):
        assert self.fix(repo, "work\n", "exit 0").status == 2
        assert repo.read("a.txt") == "work\n"

    def test_is_refused_if_it_fails_and_names_the_users_file(self, repo):
        assert self.fix(repo, "work\n", f"echo '{repo.path}/a.txt:1: bad'; exit 1").status == 2
        assert repo.read("a.txt") == "work\n"

    def test_may_empty_a_file_of_white_space(self, repo):
        assert self.fix(repo, " \n\n", "exit 0").status == 0
        assert repo.read("a.txt") == ""


class TestUntrackedFilesUnderAHookForAllText:
    FILES = (("results.tsv", "a\tb\t\t\n"), ("try.patch", "@@ -1,2 +1,2 @@\n \n-a\n+b\n"))

    @pytest.fixture(autouse=True)
    def change(self, repo):
        repo.branch(fixers.config("trailing-whitespace") | {"a.txt": ""}, {"a.txt": "a \n"})
        repo.write(dict(self.FILES))

    def test_are_left_alone(self, repo):
        assert repo.lintkit("fix").status == 0
        assert [repo.read(name) for name in ("a.txt", "results.tsv", "try.patch")] == [
            "a\n",
            *(text for _, text in self.FILES),
        ]

    def test_are_fixed_when_named(self, repo):
        assert repo.lintkit("fix", "results.tsv").status == 0
        assert repo.read("results.tsv") == "a\tb\n"


@pytest.mark.parametrize("ending", ["os.system('git add names.out')", "sys.exit(is_new)"])
class TestAFileThatAGeneratorCreates:
    @pytest.fixture(autouse=True)
    def change(self, repo, ending):
        script = (
            "import os, sys\nis_new = not os.path.exists('names.out')\n"
            f"open('names.out', 'w').write(open('names.in').read().upper())\n{ending}\n"
        )
        entry = f"'{sys.executable}' generate.py"
        hook = hooks.local("generate", entry, files=r"\.in$", pass_filenames=False)
        repo.branch(hooks.config(hook) | {"generate.py": script})
        repo.stage({"names.in": "a"})

    def test_is_a_finding(self, repo):
        done = repo.check("--staged")
        assert done.status == 1 and "names.out" in dict(done.places)

    def test_is_created_by_fix(self, repo):
        assert repo.lintkit("fix").status == 0
        assert repo.read("names.out") == "A"

    def test_is_staged_by_fix_staged(self, repo):
        assert repo.lintkit("fix", "--staged").status == 0
        assert repo.git("show", ":names.out") == repo.read("names.out") == "A"

    def test_is_committed_by_the_fixing_hook(self, repo):
        assert commit_with_hook(repo).status == 0
        assert repo.git("show", "HEAD:names.out") == "A"

    def test_is_created_by_the_patch(self, repo):
        repo.git("apply", stdin=repo.lintkit("check", "--format=patch").stdout)
        assert repo.read("names.out") == "A"


@needs.posix
@pytest.mark.parametrize("way", ["fix --staged", "check --format=patch | git apply --index"])
def test_a_generated_script_is_made_from_its_fixed_source_and_is_executable(repo, way):
    script = "#!/bin/sh\ncp a.in a.sh; chmod +x a.sh; git add a.sh\n"
    hooks.write_scripts(repo, {"generate": script})
    generator = hooks.local("generate", "generate", "script", files=r"\.in$")
    repo.branch(hooks.config(generator, fixers.hook("trailing-whitespace")))
    repo.stage({"a.in": "echo made \n"})
    assert repo.paste(f"{LINTKIT} {way}").status == 0
    assert repo.read("a.sh") == "echo made\n" and repo.paste("./a.sh").out == "made\n"
    assert repo.git("ls-files", "--stage", "a.sh").startswith("100755")


@pytest.mark.parametrize("way", ["fix", "fix --staged"])
def test_a_new_file_of_a_generator_is_formatted_by_the_same_fix(repo, way):
    script = "#!/bin/sh\ntest -e a.py || { cp a.in a.py; exit 1; }\n"
    hooks.write_scripts(repo, {"generate": script})
    generator = hooks.local("generate", "generate", "script", files=r"\.in$")
    repo.branch(hooks.config(generator) | {"lintkit.toml": "[pre-commit]\n[tools.yapf]\n"})
    repo.stage({"a.in": "x=1\n"})
    assert "+x = 1" in repo.lintkit("check").out
    assert repo.paste(f"{LINTKIT} {way}").status == 0
    assert repo.read("a.py") == "x = 1\n"


MAKE = 'echo "V = 1" > k.py'


@pytest.mark.parametrize(
    "script",
    [
        f"{MAKE}; printf '# index\\nimport k\\n' > index.py",
        f"test -e k.py || {{ {MAKE}; echo import k >> index.py; }}",
        f"test -e k.py || {{ {MAKE}; echo import k >> index.py; exit 1; }}",
    ],
)
@pytest.mark.parametrize("way", ["fix", "fix --staged", "run"])
def test_a_new_file_is_made_together_with_the_edit_that_refers_to_it(repo, script, way):
    generator = hooks.local("generate", "sh generate.sh", files="spec$")
    repo.commit(hooks.config(generator) | {"generate.sh": script, "index.py": "# index\n"})
    repo.stage({"k.spec": ""})
    assert repo.check().places == [("index.py", 1), ("k.py", 1)]
    assert repo.lintkit(*way.split()).status == (way == "run")
    assert (repo.read("k.py"), repo.read("index.py")) == ("V = 1\n", "# index\nimport k\n")


def test_a_log_beside_edits_that_are_all_old_is_not_made(repo):
    script = "sed s/BAD/good/ a.txt > new; mv new a.txt; cp a.txt log"
    fixer = hooks.local("fixer", f"sh -c '{script}'", files="txt$")
    repo.branch(hooks.config(fixer) | {"a.txt": "BAD\n\n"}, {"a.txt": "BAD\n\nmine\n"})
    assert repo.check().status == 0


def test_a_generated_file_is_staged_as_git_would_store_it(repo):
    script = r"import os; open('a.bat', 'wb').write(b'a\r\n'); os.system('git add a.bat')"
    generator = hooks.local("generate", f"'{sys.executable}' generate.py", files=r"\.in$")
    attributes = {".gitattributes": "*.bat text eol=crlf\n"}
    repo.branch(hooks.config(generator) | attributes | {"generate.py": script})
    repo.stage({"a.in": ""})
    assert repo.lintkit("fix", "--staged").status == 0
    assert (repo.run("git", "show", ":a.bat").out, repo.read("a.bat")) == ("a\n", "a\r\n")


@pytest.mark.parametrize(
    ("fixer", "old", "new"),
    [
        (
            BLACK,
            'TABLE = {\n  "a": 1,\n  "b": undefined,\n}\n',
            'TABLE = {\n  "a": 2,\n  "b": undefined,\n}\n',
        ),
        (
            ISORT,
            "import sys\nimport zlib\nimport abc\n\nprint(sys, zlib)\n",
            "import sys\nimport zlib\nimport os\nimport abc\n\nprint(sys, zlib, os)\n",
        ),
        (
            ISORT,
            "from operator import mul\n",
            "from operator import mul\nfrom operator import add\n\nprint(add)\n",
        ),
    ],
    ids=["re-indented", "moved", "merged"],
)
def test_an_old_message_on_a_line_that_the_fix_rewrites_stays_old(repo, fixer, old, new):
    repo.branch(fixers.config(fixer, "flake8 --select=F") | {"a.py": old}, {"a.py": new})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") != new
    repo.commit()
    assert repo.check("--no-cache").status == 0


def test_one_fix_is_enough_when_a_later_tool_gives_an_earlier_one_work(repo):
    old = "from typing import List\nimport os\nfrom typing import Dict\nA: List[Dict] = os\n"
    repo.branch(fixers.config(ruff("F401,UP"), ISORT) | {"a.py": old})
    repo.write({"a.py": old + "B: List[int] = []\n"})
    assert repo.lintkit("fix").status == 0
    assert repo.check().status == 0


def test_tools_that_agree_on_their_second_run_settle(repo):
    function, imports = "def f():\n    return os, sys\n\n", "import json\n\nimport sys\n"
    repo.branch(fixers.config(ruff("F401,I"), BLACK) | {"a.py": imports + function})
    repo.write({"a.py": function + imports})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") == f"{function}\n{imports}"


NEWEST = "try:\n    pass\nexcept (OSError, KeyError):\n    pass\n"


def test_ruff_may_write_the_newest_syntax(repo):
    settings = {"pyproject.toml": '[project]\nrequires-python = ">=3.14"\n'}
    repo.branch(fixers.config(RUFF_FORMAT) | settings, {"a.py": NEWEST})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") == NEWEST.replace("(", "").replace(")", "")


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": '[project]\nrequires-python = ">=3.99"\n'},
        {"ruff.toml": 'target-version = "py399"\n'},
    ],
    ids=["requires-python", "target-version"],
)
def test_a_project_may_need_a_newer_python_than_lintkit_runs_on(repo, settings):
    table = tools.script(kind="format", words=["{path}"], more="in-place = true", include="a.py")
    future = {"ci/mine.py": tools.replacing("(OSError, KeyError)", "OSError ?? KeyError")}
    repo.branch(tools.config(table) | future | settings, {"a.py": NEWEST})
    assert repo.lintkit("fix").status == 0
    assert "OSError ?? KeyError" in repo.read("a.py")


def test_broken_syntax_is_refused_if_the_project_also_runs_on_lintkits_python(repo):
    table = tools.script(kind="format", words=["{path}"], more="in-place = true", include="a.py")
    versions = json.dumps(["py310", "py399"])
    settings = f'[project]\nrequires-python = ">=3.10"\n[tool.black]\ntarget-version = {versions}\n'
    files = {"ci/mine.py": tools.replacing("pass", "pass if"), "pyproject.toml": settings}
    repo.branch(tools.config(table) | files, {"a.py": NEWEST})
    done = repo.lintkit("fix")
    assert done.status == 2 and "valid Python" in done.all
    assert repo.read("a.py") == NEWEST


@pytest.mark.parametrize("added, status", [("import json\n", 1), ("\nx = 1\n", 0)])
def test_an_old_message_does_not_hide_a_new_edit_of_a_hook(repo, added, status):
    hook = hooks.real("ruff", "ruff check --fix --select=I", files="py$")
    old = "import re\nimport os\nimport sys\n"
    repo.branch(hooks.config(hook) | {"a.py": old}, {"a.py": old + added})
    assert repo.check().status == status
