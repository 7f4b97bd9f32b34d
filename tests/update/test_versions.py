"""`lintkit update` on the versions in lintkit's own config."""

import collections
import json

import pytest

from tests.support import tools
from tests.support.repo import BIN

TABLE = """\
[tools.words]  # ours
requires = ["word-finder == {}"]  # pinned
lint = ["word-finder", "{{paths}}"]
include = ["*.txt"]
pattern = '(?P<path>.+?):(?P<line>\\d+): (?P<code>\\w+) (?P<message>.*)'
"""


def has(repo, version):
    return repo.read("lintkit.toml") == TABLE.format(version)


@pytest.fixture
def project(repo, index):
    index.release("1.0", age=30)
    repo.commit({"lintkit.toml": TABLE.format("1.0"), "a.txt": "old\nnew\nnewer\n"})
    return repo


@pytest.mark.parametrize(
    "options, taken", [([], "1.1"), (["--cooldown=0"], "1.2.1"), (["--cooldown=99"], "1.0")]
)
def test_young_releases_and_previews_are_passed_over(project, index, options, taken):
    for version, age in (("1.1", 7.1), ("1.2.1", 6.9), ("2.0rc1", 20)):
        index.release(version, age)
    done = project.lintkit("update", *options)
    assert done.status == 0 and has(project, taken), done


def test_a_release_with_no_date_is_taken_with_a_note(project, index):
    index.release("1.1", age=None)
    assert "the cooldown was not applied" in project.lintkit("update").out
    assert has(project, "1.1")


def test_the_report_has_the_new_problems_by_code(project, index):
    index.release("1.1", age=20, words=("new", "newer"))
    assert (
        project.lintkit("update").out
        == """\
word-finder 1.0 -> 1.1 in lintkit.toml
  3 new problems, 0 fixable; 1 old problem gone.
                 new  fixable  first
  words NEW        2        0  a.txt:2: found
  words NEWER      1        0  a.txt:3: found
  Gone: 1 words OLD

1 updated.
"""
    )


def test_a_release_that_cannot_be_installed_is_left_out(project, index):
    index.release("1.1", age=20, requires="not-there")
    done = project.lintkit("update")
    assert "Left out" in done.out and "not-there" in done.out and has(project, "1.0"), done


def test_a_package_that_the_index_lacks_is_exit_2(repo, index):
    repo.write({"lintkit.toml": TABLE.format("1.0")})
    done = repo.lintkit("update")
    assert done.status == 2 and "Could not look for a newer release" in done.out


def test_a_version_from_a_lock_file_is_left_to_that_file(repo):
    repo.write({"lintkit.toml": '[tools.ruff]\nversion-from = "uv.lock"\n'})
    assert "ruff takes its version from uv.lock" in repo.lintkit("update").out


def test_a_real_bump_has_the_numbers_of_the_bare_tool(repo, tmp_path):
    """The newest ruff has rules that 0.4 lacks. The constraint names the one that is newest."""
    old, new = "0.4.10", tools.VERSIONS["ruff"]
    settings = '[tool.ruff]\ntarget-version = "py312"\nlint.select = ["F", "RUF"]\n'
    tables = '[tool.lintkit.tools]\nruff.version = "{0}"\nruff-format = {{ version = "{0}" }}\n'
    source = 'import os\n\n__all__ = ["b", "a"]\na = int(len(""))\nb: None | int = 1\n'
    source += "\n\ndef f(pair):\n    x, y = pair\n    return x\n"
    repo.commit({"pyproject.toml": settings + tables.format("0.4"), "a.py": source})
    (tmp_path / "newest.txt").write_text(f"ruff<={new}")

    def bare(version, *options):
        ruff = str(BIN / "uv"), "tool", "run", "--quiet", f"ruff@{version}"
        done = repo.run(*ruff, "check", "--no-cache", "--output-format=json", *options, "a.py")
        return collections.Counter(one["code"] for one in json.loads(done.out))

    done = repo.lintkit("update", env={"PIP_CONSTRAINT": str(tmp_path / "newest.txt")})
    brought = bare(new) - bare(old)
    mended = brought - bare(new, "--fix")
    rows = [line.split() for line in done.out.split("\n") if line.startswith("  ruff RUF")]
    assert repo.read("pyproject.toml") == settings + tables.format(new.rpartition(".")[0])
    assert mended and mended != brought
    assert {code: (int(count), int(fixable)) for _, code, count, fixable, *_ in rows} == {
        code: (brought[code], mended[code]) for code in brought
    }, done


def test_a_long_list_of_codes_ends_with_a_count(project, index):
    words = [f"w{letter}" for letter in "abcdefghijklmnopq"]
    project.commit({"a.txt": "\n".join(words)})
    index.release("1.1", age=20, words=words)
    assert "And 2 of 2 other kinds." in project.lintkit("update").out
