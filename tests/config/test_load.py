import pytest

from lintkit.config.load import parse
from lintkit.model.errors import SetupError
from tests.support.samples import BAD_CC, BAD_PY

pytestmark = pytest.mark.quick

OFF = "[tools.yapf]\nenabled = false\n"


@pytest.mark.parametrize(
    "name, content",
    [
        ("lintkit.toml", OFF),
        ("lintkit.toml", "\ufeff\r\n" + OFF.replace("\n", "\r\n")),
        ("pyproject.toml", OFF.replace("tools", "tool.lintkit.tools")),
    ],
)
def test_the_config_is_found_from_any_folder(repo, name, content):
    repo.write({name: content, "sub/a.py": BAD_PY, "b.cc": BAD_CC})
    assert repo.check("--all", cwd="sub").json["checked"] == {"clang-format": 1}


def test_a_config_can_be_named(repo):
    repo.write({"lintkit.toml": "broken", "../other.toml": OFF, "a.py": BAD_PY})
    assert repo.check("--all", "--config=../other.toml").status == 0
    assert "no such file" in repo.lintkit("check", "--config=none.toml").err


def test_a_config_that_is_not_staged_yet_holds_for_the_index(repo):
    repo.stage({"a.py": BAD_PY})
    repo.write({"lintkit.toml": OFF})
    assert repo.check("--staged").status == 0


@pytest.mark.parametrize(
    "content, message",
    [
        ('tightening = "WARN"', "tightening must be one of: fail, warn."),
        ('exlude = ["a"]', "unknown key exlude. Did you mean 'exclude'?"),
        ('[tools.yapf]\nVersion = "1"', "unknown key tools.yapf.Version. Did you mean 'version'?"),
        ("[tools.yapf]\nversion = 0.3", "tools.yapf.version: Expected `str`, got `float`"),
        ('[tools.yapf]\nversion = ">=1"', "tools.yapf.version must be numbers and dots"),
        ('[tools.yapf]\nexecutable = "y"', "tools.yapf takes no `executable`"),
        ('[tools.clang_format]\nversion = "1"', "Did you mean 'clang-format'?"),
        ('exclude = "a"', "exclude: Expected `array`, got `str`"),
        ('version = "1"', "belongs under a heading such as [tools.yapf]"),
        ('pre-commit.hooks.a.preset = "mipy"', "Did you mean 'mypy'?"),
        ('pre-commit.hooks.a.folder = "../b"', "hooks.a.folder must be inside the repository"),
        ('pre-commit.hooks.a.pattern = "("', "hooks.a.pattern is not a valid regular expression"),
        ('pre-commit.hooks.a.pattern = ".*"', "hooks.a.pattern needs a group `path`"),
        ('pre-commit.hooks.a.prest = "mypy"', "hooks.a.prest. Did you mean 'preset'?"),
        ("timeout = 0", "timeout: Expected `float` > 0"),
        ("base = master", "not valid TOML"),
        (b'base = "a"\n# caf\xe9', "line 2 is not UTF-8"),
        ("base = 'a'".encode("utf-16"), "line 1 is not UTF-8"),
    ],
)
def test_a_fault_is_named(content, message):
    with pytest.raises(SetupError) as caught:
        parse(content if isinstance(content, bytes) else content.encode(), "lintkit.toml")
    assert message in str(caught.value)


@pytest.mark.parametrize("content", ["nonsense", 'exclude = ["a\\\\"]'])
def test_a_broken_config_is_exit_2(repo, content):
    repo.write({"lintkit.toml": content, "a.py": BAD_PY})
    done = repo.check("--all")
    assert done.status == 2 and done.json["errors"]
