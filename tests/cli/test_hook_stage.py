"""`--hook-stage`"""

import json

import pytest

from lintkit.github.actions.extra_args import check_arguments

pytestmark = pytest.mark.quick


def test_it_chooses_the_hooks_and_is_part_of_the_fix_command(repo, tmp_path):
    hooks = [
        {
            "id": stage,
            "name": stage,
            "language": "system",
            "stages": [stage],
            "files": r"\.txt$",
            "entry": f"sh -c 'echo {stage} > $0'",
        }
        for stage in ("pre-commit", "pre-push", "manual")
    ]
    config = json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})
    repo.branch({".pre-commit-config.yaml": config}, {"a.txt": "text\n"})
    env = {"PRE_COMMIT_HOME": str(tmp_path / "store")}
    assert list(repo.check(env=env).json["checked"]) == ["pre-commit"]
    assert list(repo.check("--hook-stage=push", env=env).json["checked"]) == ["pre-push"]
    done = repo.lintkit("check", *check_arguments(["--hook-stage", "manual"]), env=env)
    assert repo.paste(done.fix_command, env=env).status == 0
    assert repo.read("a.txt") == "manual\n"
    assert repo.lintkit("check", "--hook-stage=commit-msg", env=env).status == 2
