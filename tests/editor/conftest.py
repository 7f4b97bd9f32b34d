import pytest

from tests.support.editor import Editor


@pytest.fixture
def editor(repo):
    with Editor(repo.path) as editor:
        yield editor
