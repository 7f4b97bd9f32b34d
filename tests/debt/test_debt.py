"""`lintkit debt`"""

import collections

import pytest
from markdown_it import MarkdownIt

from tests.support import needs, tools
from tests.support.samples import BAD_CC, BAD_PY, GOOD_PY

RULE = '[rules.todo]\nkind = "pattern"\nforbid = "TODO"\ninclude = ["*.py"]\nlevel = "warning"\n'


@pytest.fixture
def unclean(repo):
    repo.commit(
        {
            "lintkit.toml": RULE + tools.preset("flake8"),
            "top.py": "# TODO\n",
            "src/a.py": "a=1\nb = 2\nc=3\n",
            "src/deep/b.cc": BAD_CC,
            **{f"lib{n}/{'long' * 20}漢字.py": BAD_PY for n in range(6)},
        }
    )
    return repo


def debt(repo, *args):
    return repo.lintkit("debt", "--format=json", *args)


def test_the_totals_are_those_of_check_all(unclean):
    findings = unclean.check("--all").json["findings"]
    done = debt(unclean)
    counts = done.json
    assert done.status == 0 and counts["total"] == len(findings) == 18
    for key, field in (("by_tool", "check"), ("by_file", "path"), ("levels", "level")):
        assert counts[key] == collections.Counter(finding[field] for finding in findings)
    assert counts["by_code"] == {
        "flake8 E225": 8,
        "yapf (edit)": 8,
        "clang-format (edit)": 1,
        "todo": 1,
    }
    assert counts["by_folder"] == {"src/": 5, "./": 1} | {f"lib{n}/": 2 for n in range(6)}
    assert unclean.paste(counts["fix_command"]).status == 0
    assert debt(unclean).json["by_tool"] == {"todo": 1}


def test_a_path_narrows_the_counts_and_the_fix_command(unclean):
    counts = debt(unclean, "src", "--skip=flake8").json
    assert counts["by_folder"] == {"src/": 2, "src/deep/": 1}
    assert counts["fix_command"].endswith("fix --skip=flake8 src")


@needs.posix
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_it_fits_one_screen(unclean, encoding):
    unclean.commit({"lib0/\x1b[31m[bold].cc": f"{BAD_CC}\n" * 3})
    lines = unclean.lintkit("debt", env={"COLUMNS": "80", "PYTHONIOENCODING": encoding}).out
    lines = lines.splitlines()
    assert lines[0].endswith("in 10 files (21 errors, 1 warning)") and len(lines) <= 24
    assert any(r"lib0/\x1b[31m[bold].cc" in line for line in lines)
    assert any(line.split()[:3] == ["(4", "others)", "7"] for line in lines)
    assert max(len(line.replace("漢字", "wide")) for line in lines[:-1]) <= 80


@needs.posix
def test_names_stay_text_in_markdown(repo):
    repo.commit({"a|b`<img>@me.py": BAD_PY})
    html = MarkdownIt().enable("table").render(repo.lintkit("debt", "--format=markdown").out)
    assert r"<td><code>a\x7cb\x60&lt;img&gt;@me.py</code></td>" in html


def test_the_history_is_spread_along_the_base(repo):
    commits = [repo.commit({f"{n}.py": BAD_PY}) for n in range(5)]
    repo.git("switch", "--quiet", "-c", "topic")
    repo.commit({"0.py": GOOD_PY})
    counts = debt(repo, "--history=3").json
    points = [(point["commit"], point["total"]) for point in counts["history"]]
    assert points == [(commits[0], 1), (commits[2], 3), (commits[4], 5)] and counts["total"] == 4
    totals = [one["total"] for one in debt(repo, "--history=9", "--base=topic").json["history"]]
    assert totals == [1, 2, 3, 4, 5, 4]
    assert commits[4][:10] in repo.lintkit("debt", "--history=1").out


def test_what_could_not_be_judged_is_never_taken_for_clean(repo):
    broken = repo.commit({"a.py": "def f(:\n"})
    done = repo.lintkit("debt")
    assert done.status == 2 and "No problems" not in done.out and "a.py:1" in done.err
    repo.commit({"a.py": GOOD_PY})
    assert repo.lintkit("debt").out == "No problems\n"
    done = repo.lintkit("debt", "--history=2")
    assert done.status == 2 and f"{broken[:10]} (in part)" in done.out
    shallow = repo.clone(repo.path.with_name("shallow"), "--depth=1")
    assert "--unshallow" in shallow.lintkit("debt", "--history=2").err
