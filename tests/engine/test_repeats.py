"""A slow tool is not run more often than its verdict needs."""

import msgspec
import pytest

from tests.support import needs
from tests.support.hooks import config, local
from tests.support.samples import BAD_PY, GOOD_PY

pytestmark = [needs.linux, pytest.mark.quick]

READER = """
[tools.reader]
lint = ["sh", "-c", "{}"]
scope = "project"
include = ["*.py", "*.txt"]
"""
FIXER = """
[tools.fixer]
format = ["sh", "-c", "! grep -q BAD $0 || sed -i s/BAD/good/ $0", "{paths}"]
include = ["*.txt"]
reads = []
"""


@pytest.mark.parametrize("text", [BAD_PY, GOOD_PY])
def test_under_fix_a_tool_that_only_reads_sees_only_the_fixed_text(repo, tmp_path, text):
    tables = "[tools.yapf]\n" + READER.format(f"cat a.py >> {tmp_path}/seen")
    repo.branch({"lintkit.toml": tables}, {"a.py": text})
    assert repo.lintkit("fix").status == 0
    assert (tmp_path / "seen").read_text() == repo.read("a.py") == GOOD_PY


def test_one_fix_is_enough_although_that_tool_writes_after_all(repo):
    tables = "[tools.yapf]\n" + READER.format("sed s/BAD/good/ a.txt > new; mv new a.txt")
    repo.branch({"lintkit.toml": tables, "a.txt": ""}, {"a.py": BAD_PY, "a.txt": "BAD\n"})
    done = repo.lintkit("fix")
    assert done.status == 0 and "Fixed a.py" in done.out and "Fixed a.txt" in done.out
    assert (repo.read("a.py"), repo.read("a.txt")) == (GOOD_PY, "good\n")


def test_fix_leaves_a_file_whose_merge_conflict_only_that_tool_objects_to(repo):
    text = "BAD\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
    tables = FIXER + READER.format("! grep -Hn ======= a.txt")
    repo.branch({"lintkit.toml": tables, "a.txt": ""}, {"a.txt": text})
    assert repo.lintkit("fix").status == 1 and repo.read("a.txt") == text


def test_a_quick_fixer_goes_before_a_slow_tool_that_its_write_would_disturb(repo, tmp_path):
    tables = FIXER + READER.format(f"echo >> {tmp_path}/runs")
    repo.branch({"lintkit.toml": tables}, {"a.txt": "fine\n"})
    assert repo.check(env={"LINTKIT_CACHE_DIR": str(tmp_path / "cache")}).status == 0
    [state] = tmp_path.glob("cache/checkouts/*/state")
    kept = msgspec.msgpack.decode(state.read_bytes())
    state.write_bytes(msgspec.msgpack.encode(kept | {"paces": {"fixer": 1.0, "reader": 999.0}}))
    repo.write({"a.txt": "BAD\n"})
    assert repo.check(env={"LINTKIT_CACHE_DIR": str(tmp_path / "cache")}).status == 1
    assert (tmp_path / "runs").read_text() == "\n\n"


def test_after_a_change_of_the_lock_file_a_hook_that_installs_disturbs_no_other(repo, tmp_path):
    install = "sh -c 'mkdir -p node_modules; touch node_modules/$(cat yarn.lock)'"
    hooks = local("install", install), local("slow", f"sh -c 'echo >> {tmp_path}/runs'")
    repo.commit(config(*hooks) | {".gitignore": "node_modules\n"})
    for version in ("1", "2"):
        repo.stage({"yarn.lock": version})
        assert repo.check("--staged").status == 0
    assert (tmp_path / "runs").read_text() == "\n\n"
