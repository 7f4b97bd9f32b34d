"""`lintkit fix - --stdin-filename PATH`"""

import pytest

from tests.support.samples import BAD_PY, GOOD_PY

OLD = "old=1\n\n"


def fix(repo, name, text, *options, **more):
    words = "fix", "-", "--stdin-filename", name, *options
    return repo.lintkit(*words, stdin=text.encode("latin-1"), **more)


@pytest.mark.parametrize(("end", "autocrlf"), [("\n", "false"), ("\r\n", "true")])
def test_it_prints_the_text_with_only_the_change_fixed_and_writes_nothing(repo, end, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    old = f"# coding: latin-1\n# é\n{OLD}"
    repo.branch({"src/a.py": old.replace("\n", end).encode("latin-1")})
    before = repo.contents()
    done = fix(repo, "a.py", (old + BAD_PY).replace("\n", end), cwd="src")
    assert (done.status, done.stdout) == (0, (old + GOOD_PY).replace("\n", end).encode("latin-1"))
    assert repo.contents() == before


def test_new_files_are_fixed_whole_and_others_come_back_as_they_are(repo):
    repo.branch({"a.py": OLD, ".gitignore": "build/\n"})
    assert fix(repo, "new/b.py", BAD_PY).out == GOOD_PY
    assert fix(repo, "a.py", OLD + BAD_PY, "--whole-files").out == f"old = 1\n\n{GOOD_PY}"
    for name, text in (("build/b.py", BAD_PY), ("notes.txt", BAD_PY), ("a.py", ""), ("a.py", OLD)):
        done = fix(repo, name, text)
        assert (done.status, done.out) == (0, text)


def test_a_finding_that_it_cannot_fix_does_not_stop_it(repo):
    repo.branch({"lintkit.toml": '[rules.todo]\nkind = "pattern"\nforbid = "TODO"\n'})
    done = fix(repo, "a.py", f"# TODO\n{BAD_PY}")
    assert (done.status, done.out) == (0, f"# TODO\n{GOOD_PY}")


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("a.py", "def f(:\n", (), "a.py:1"),
        ("a.cc", "void  f() {\n", (), "brackets"),
        ("../a.py", BAD_PY, (), "not a file in a git work tree"),
        ("a.py", BAD_PY, ("--base=nowhere",), "nowhere"),
        ("a.py", BAD_PY, ("--config=none.toml",), "no such file"),
        ("a.py", BAD_PY, ("--format=json",), "takes no --format"),
        ("a.py", BAD_PY, ("b.py",), "fix - --stdin-filename PATH"),
    ],
)
def test_on_a_failure_it_prints_nothing(repo, name, text, options, cause):
    repo.branch({})
    done = fix(repo, name, text, *options, env={"GITHUB_ACTIONS": "true"})
    assert (done.status, done.out) == (2, "") and cause in done.err
