"""Seeded fuzzing of lintkit's own parsers: damaged input gives a result or a message, no crash."""

import contextlib
import random
from pathlib import Path

import pytest

from lintkit.attribution.differences import own_edits
from lintkit.attribution.languages.cpp import Cpp
from lintkit.attribution.languages.language import Language
from lintkit.attribution.languages.python import Python
from lintkit.config.load import parse
from lintkit.config.settings import Config, ToolSettings
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Listing, Snapshot
from lintkit.model.edits import anchored, apply, split_lines
from lintkit.model.errors import LintkitError
from lintkit.model.patterns import Patterns
from lintkit.report.hunks import hunks
from lintkit.rules.sections import parts_of
from lintkit.tools.command.messages import Reader, plain_text
from lintkit.tools.registry import build_tools
from tests.support import samples
from tests.support.formatters import shared_context

pytestmark = pytest.mark.quick

EXAMPLES = Path(__file__).parent.parent / "docs/examples"
NOISE = [
    *(bytes([byte]) for byte in b"\n\r\t \\\"'#[]{}()*?!/=:,-.%$|&\0\xff\x0c"),
    b"\r\n",
    b"**",
    b"\xef\xbb\xbf",
    b'"""',
    b'R"(',
    b"1e999",
    b"true",
    b"[]",
    b"{}",
    "\u2028".encode(),
    b"<!--",
]
STYLES = {
    ".style.yapf": b"[style]\nbased_on_style = google\ncolumn_limit: 90\n",
    "setup.cfg": b"[metadata]\nname = a\n[yapf]\nindent_width = 2\n",
    "pyproject.toml": b'[tool.yapf]\nuse_tabs = true\n[tool.yapfignore]\nignore_patterns = ["a"]\n',
    ".yapfignore": b"# made\ngen/*.py\n[a-c]?/\n",
    ".clang-format": b"---\nBasedOnStyle: Google # why\nCommentPragmas: '^ #'\n",
    ".clang-format-ignore": b"gen/**/*.cc\n![a-c]?.cc\n[!x]\\*\n",
}


def damaged(text, seed, count=300):
    chance = random.Random(seed)
    for _ in range(count):
        copy = bytearray(text)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(copy) + 1)
            copy[at : at + chance.choice((0, 0, 1, 3, 12))] = chance.choice([b"", *NOISE])
        yield bytes(copy)


class Files(Snapshot):
    """A snapshot in memory, so that thousands of them are quick."""

    def __init__(self, repo, files):
        super().__init__(repo)
        self._files = {"sub/a.py": b"", "gen/b.cc": b"", **files}

    def _list(self):
        return Listing.of(("100644", "1", path) for path in self._files)

    def _load(self, path, limit):
        return len(self._files[path]), self._files[path]


@pytest.mark.parametrize("name", ["paddle.toml", "pytorch-xla.toml", "transformers.toml"])
def test_a_config_loads_or_is_refused_by_name(name):
    loaded = 0
    for text in damaged((EXAMPLES / name).read_bytes(), name):
        try:
            config = parse(text, "lintkit.toml")
        except LintkitError as error:
            assert error.path == "lintkit.toml"
        else:
            loaded += 1
            for tool in config.tools.values():
                with contextlib.suppress(LintkitError):
                    Patterns(tool.include or ()).matches("a/b.py")
    assert 0 < loaded < 300


@pytest.mark.parametrize("name", STYLES)
def test_a_style_or_ignore_list_is_read_or_refused_by_name(repo, name):
    repository = Repository(str(repo.path))
    config = Config(tools={"clang-format": ToolSettings(version="20")})
    for text in damaged(STYLES[name], name):
        try:
            for tool in build_tools(shared_context(), config, Files(repository, {name: text})):
                for path in ("sub/a.py", "gen/b.cc"):
                    assert (path in tool.scope) == (not tool.scope.why_not(path))
                    assert tool.settings.of(path)
        except LintkitError as error:
            assert error.path == name


@pytest.mark.parametrize(
    "language, text",
    [(Python(), samples.PYTHON), (Cpp(), samples.CPP), (Language(), samples.CPP)],
    ids=["python", "cpp", "other"],
)
def test_the_edits_between_any_two_texts_lead_from_one_to_the_other(language, text):
    for before, after in zip(damaged(text, 1, 150), damaged(text, 2, 150), strict=True):
        lines = split_lines(before)
        edits = anchored(lines, own_edits(lines, split_lines(after), language).edits)
        assert apply(lines, edits) == after
        assert bool(list(hunks(lines, edits))) == (before != after)


def test_a_description_always_has_parts_of_text():
    body = b"Hi\n<!-- a -->\n### PR types\n- [x] Others\n```\n# no\n```\nDescription\n---\nText\n"
    for text in damaged(body, 1):
        assert all(
            isinstance(part.heading, str) for part in parts_of(text.decode(errors="replace"))
        )


def test_a_linters_output_never_gives_an_empty_message_or_a_negative_line():
    for text in damaged(b"a.py:3:1: E1 bad\n./a.py:None: worse\n\x1b[1mb.py:9: other\n", 1):
        printed = Reader(None, None).read(plain_text(text, "/root"), ["a.py"], str)
        assert all(one.line >= 0 and one.text for one in printed.messages)
