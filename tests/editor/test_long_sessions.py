"""A server that runs for hours does not pile up descriptors or files."""

import psutil

from tests.support import needs, tools
from tests.support.editor import Editor

FILES = {"lintkit.toml": tools.script(include="*.py"), "ci/mine.py": tools.FIND_BAD, "a.py": ""}


@needs.posix
def test_a_move_of_the_branches_leaves_no_descriptor_open(repo, editor):
    repo.branch(FILES)
    repo.lintkit("lsp", "--trust")
    counts = []
    for number in range(4):
        editor.edit("a.py", f"x{editor.process.pid} = {number}\n")  # never in the cache
        counts.append(psutil.Process(editor.process.pid).num_fds())
        repo.git("branch", f"branch{number}")
        editor.diagnostics("a.py")
    assert counts[-1] < counts[0] + 10


def test_the_texts_of_past_edits_do_not_stay_in_the_cache(repo, tmp_path):
    edits = 60
    repo.branch(tools.config(tools.script()) | {"ci/mine.py": tools.FIND_BAD, "a.txt": ""})
    repo.lintkit("lsp", "--trust")
    with Editor(repo.path, env={"LINTKIT_CACHE_DIR": str(tmp_path / "cache")}) as editor:
        for number in range(edits):
            editor.edit("a.txt", f"{number}\n")
    assert len(list((tmp_path / "cache").glob("**/objects/??/*"))) < edits / 2
