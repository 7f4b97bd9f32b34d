"""Which untracked files are read, and put in the checkout."""

import pytest

from tests.checkout.projects import hook
from tests.support import needs
from tests.support.repo import LINTKIT
from tests.support.tools import FIND_BAD, config, script

pytestmark = [needs.posix, pytest.mark.quick]

MIB = 2**20


def test_a_hook_sees_small_untracked_files_but_no_data(repo):
    repo.branch(hook("sh -c 'echo $(git ls-files); exit 1'"))
    shards = {f"data/{number}/shard": bytes(MIB // 2) for number in range(9)}
    repo.write({"a.txt": "", "new/helper.py": "", "new/large.bin": bytes(MIB)} | shards)
    told = repo.check().json["findings"][0]["message"]
    assert told.split("\n")[0] == ".pre-commit-config.yaml a.txt new/helper.py"


def test_a_large_untracked_file_is_there_for_the_tool_that_judges_it(repo):
    repo.branch(config(script(more="reads = []")) | {"ci/mine.py": FIND_BAD})
    for last, places in (("bad", [("a.txt", 2)]), ("fit", [])):
        repo.write({"a.txt": "x" * MIB + f"\n{last}\n"})
        assert repo.check().places == places


@pytest.mark.parametrize("size", [1, MIB])
def test_an_untracked_log_may_grow_during_a_check(repo, size):
    repo.branch(hook("true"), {"a.txt": "", "nohup.out": "line\n" * size})
    grow = "while :; do echo line; done >>nohup.out"
    done = repo.paste(f"{grow} & {LINTKIT} check; status=$?; kill $!; exit $status")
    assert done.status == 0, done


def test_a_check_does_not_judge_its_own_report(repo):
    says_something = "import sys\nprint(*(f'{path}:1: seen' for path in sys.argv[1:]), sep='\\n')"
    repo.branch(config(script(include="*.json")) | {"ci/mine.py": says_something})
    assert repo.paste(f"{LINTKIT} check --format json >report.json 2>errors.json").status == 0
    assert repo.check().places == [("errors.json", 1), ("report.json", 1)]
