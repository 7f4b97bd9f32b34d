"""An editor may send LF for a CRLF file, as Emacs does, and add the carriage returns on saving."""

import pytest

from tests.support import fixers

OLD = "int  old;\n\nint a;\n"
CONFIGS = {
    "a style": lambda: {".clang-format": "LineEnding: CRLF\n"},
    "a hook": lambda: fixers.config("mixed-line-ending --fix=crlf", built_in="clang-format"),
}


@pytest.fixture(params=CONFIGS)
def repo(repo, request):
    files = CONFIGS[request.param]() | {"a.cc": OLD}
    repo.branch({name: text.replace("\n", "\r\n") for name, text in files.items()})
    repo.lintkit("lsp", "--trust")
    return repo


def test_the_line_ends_are_not_marked(editor):
    assert editor.edit("a.cc", OLD + "int b;\n") == []


@pytest.mark.parametrize(("name", "old"), [("a.cc", OLD), ("new.cc", "")])
def test_edits_have_the_buffers_line_ends(editor, name, old):
    editor.type(name, old + "int  b;\n")
    assert editor.formatted(name) == old + "int b;\n"


def test_the_filter_gives_back_the_line_ends_that_it_got(repo):
    done = repo.lintkit("fix", "-", "--stdin-filename=a.cc", stdin=f"{OLD}int  b;\n".encode())
    assert (done.status, done.out) == (0, OLD + "int b;\n")
