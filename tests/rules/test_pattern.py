import pytest

from lintkit.config.settings import Config, PatternRule
from lintkit.rules.pattern import ForbiddenPattern
from tests.support.rules import new_lines

pytestmark = pytest.mark.quick


def lines(forbid, text, base=None):
    rule = ForbiddenPattern("mine", PatternRule(forbid=forbid), Config())
    return new_lines(rule, "a", text, base)


def config(forbid, more=""):
    return {"lintkit.toml": f"{more}\n[rules.mine]\nkind = 'pattern'\nforbid = '{forbid}'\n"}


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_anchors_mean_lines_however_the_file_is_saved(start, end):
    assert lines("^bad$", f"{start}bad{end}not bad{end}bad{end}") == [1, 3]


@pytest.mark.parametrize(
    "forbid, text, expected",
    [
        ("bad", "bad bad\nbad", [1, 2]),
        (r"^\s*bad", "a\n\n\n  bad\n", [4]),
        (r"one\s+two", "a\none\ntwo\n", [2]),
        (" +$", "a \nb\n", [1]),
        ("^$", "a\n\nb\n", [2]),
        ("bad", "a\u2028b\fc\nbad\n", [2]),
    ],
)
def test_a_match_is_reported_once_on_the_line_where_it_starts(forbid, text, expected):
    assert lines(forbid, text) == expected


def test_only_matches_on_new_or_edited_lines_count():
    assert lines("bad", "bad 0\nbad 1\nbad 2!\n", base="bad 1\nbad 2\n") == [1, 3]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("bad  // lintkit: ignore[mine]\n", []),
        ("# lintkit: ignore[other, mine] it is quoted\nbad\nbad\n", [3]),
        ("bad  # lintkit: ignore[mine-too]\n", [1]),
        ("bad\n# lintkit: ignore[mine]\n", [1]),
        ('bad("lintkit: ignore[mine]")\n', [1]),
    ],
)
def test_a_comment_silences_its_rule_on_its_line_and_the_next(text, expected):
    assert lines("bad", text) == expected


def test_removing_the_comment_makes_the_match_yours():
    assert lines("bad", "bad\n", base="# lintkit: ignore[mine]\nbad\n") == [1]


def test_the_cache_follows_the_rules_settings(repo):
    repo.write(config("on[e]") | {"a.txt": "one\ntwo\n"})
    assert repo.check().places == [("a.txt", 1)]
    repo.write(config("tw[o]"))
    assert repo.check().places == [("a.txt", 2)]


def test_endless_backtracking_meets_the_timeout_and_hides_no_other_file(repo):
    repo.write(config("^(a|aa)+$", "timeout = 0.5") | {"a.txt": "a" * 80 + "!\n", "b.txt": "a\n"})
    done = repo.check()
    [error] = done.json["errors"]
    assert (done.status, error["path"], done.places) == (2, "a.txt", [("b.txt", 1)])
    assert "rules.mine gave no result in 0.5 s" in error["message"]
