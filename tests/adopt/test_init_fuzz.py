import pytest

from lintkit.adopt.init.survey import survey
from lintkit.config.load import parse
from lintkit.git.repository import Repository
from tests.support.formatters import shared_context
from tests.test_fuzz import Files, damaged

SOURCES = {
    "Makefile": b"""\
DIRS := sub gen/*.py
lint:
\tuvx ruff@0.17.8 check --select E,F $(DIRS) --output-format github
\tcd sub && uvx black==26.12.0 -l 90 . && python a.py
""",
    ".github/workflows/lint.yml": b"""\
jobs:
  lint:
    steps:
    - env: {TOOL: clang-format-11}
      run: |
        pip install yapf==0.30.0
        find . -name '*.cpp' -o -name "*.h" | xargs "${TOOL}" -i -style=file
        yapf -i -r *.py test/ && git ls-files '*.cc' | xargs clang-format -n
""",
}


@pytest.mark.parametrize("name", SOURCES)
def test_init_drafts_a_valid_config_from_any_text(repo, name):
    repository = Repository(str(repo.path))
    for text in damaged(SOURCES[name], name, 150):
        draft = survey(shared_context(), Files(repository, {name: text}))
        assert parse(draft.render().encode(errors="replace"), "lintkit.toml")
