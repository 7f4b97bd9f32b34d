"""Rules as a config sets them up."""

from pathlib import Path

import pytest

from lintkit.config.load import parse
from lintkit.model.errors import SetupError

pytestmark = pytest.mark.quick

PADDLE = (Path(__file__).parents[2] / "docs/examples/paddle.toml").read_text()
BAD = 'void f() { PADDLE_ENFORCE_EQ(a, b, "Bad."); }\n'


@pytest.fixture
def paddle(repo):
    repo.branch({".pre-commit-config.yaml": "repos: []\n", "lintkit.toml": PADDLE, "old.cc": BAD})
    repo.git("branch", "develop")
    return repo


def test_the_paddle_example_reports_new_calls_in_cpp_files_only(paddle):
    paddle.write({"old.cc": f"int a;\n{BAD}", "new.cu": f"int a;\n{BAD}", "notes.md": BAD})
    done = paddle.check()
    assert (done.status, done.places) == (1, [("new.cu", 2)])
    assert "Give a typed error" in done.json["findings"][0]["message"]


def test_a_description_is_judged_as_it_now_stands(paddle, tmp_path):
    file = tmp_path / "body.md"
    file.write_text("### PR types\nOthers\n### PR changes\nDocs\n### Description\n")
    done = paddle.lintkit("check", "--pr-body", str(file))
    assert done.status == 1 and '"Description" of the pull request description is empty' in done.out
    file.write_text(file.read_text() + "Fixes a typo.\n")
    assert paddle.check("--pr-body", str(file)).status == 0


def test_with_no_pull_request_the_rule_says_that_it_was_skipped(paddle):
    done = paddle.lintkit("check")
    assert done.status == 0 and "pull-request was skipped: there is no pull request" in done.out


@pytest.mark.parametrize(
    "config, key",
    [
        ("rules.a = {kind = 'pattern', forbid = '('}", "rules.a.forbid"),
        ("rules.a = {kind = 'call', name = '[', require = 'x'}", "rules.a.name"),
        ("rules.a = {kind = 'call', name = 'f', require = '*'}", "rules.a.require"),
        ("rules.a = {kind = 'call', name = 'f'}", "rules.a needs `require`"),
        ("rules.a = {kind = 'grep'}", "rules.a.kind"),
        ("rules.a = {kind = 'path', forbid = '*.cc'}", "rules.a.forbid"),
        ("tools.a = {lint = ['a'], include = ['*'], in-place = true}", "tools.a.in-place"),
        ("tools.a = {lint = ['a'], include = ['*'], config-files = ['*.c']}", "tools.a.config-f"),
    ],
)
def test_a_bad_setting_is_named(config, key):
    with pytest.raises(SetupError, match=key):
        parse(config.encode(), "lintkit.toml")
