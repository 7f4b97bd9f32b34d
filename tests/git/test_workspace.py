"""A clone that another user owns, as in a container job."""

import pytest

from tests.support.repo import Repo

FOREIGN = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}


@pytest.fixture(params=["GITHUB_ACTIONS GITHUB_WORKSPACE", "GITLAB_CI CI_PROJECT_DIR"])
def job(request, tmp_path):
    service, workspace = request.param.split()
    return FOREIGN | {service: "true", workspace: str(tmp_path / "work")}


def test_the_workspace_is_trusted_and_the_users_git_settings_still_hold(job, tmp_path):
    repo = Repo.create(tmp_path / "work" / "a clone; #1")
    repo.stage({"src/a.py": "a=1\n"})
    settings = tmp_path / "gitconfig"
    settings.write_text("[core]\nhooksPath = elsewhere\n")
    env = job | {"GIT_CONFIG_GLOBAL": str(settings), "RUNNER_TEMP": str(tmp_path)}
    assert repo.run("git", "status", env=env).status == 128
    assert repo.check("--staged", cwd="src", env=env).places == [("src/a.py", 1)]
    assert "elsewhere" in repo.lintkit("install", env=env).all
    assert settings.read_text() == "[core]\nhooksPath = elsewhere\n"


@pytest.mark.parametrize(("root", "folder"), [("work-too", ""), ("", "work")])
def test_a_repository_beside_or_around_the_workspace_is_not(job, tmp_path, root, folder):
    repo = Repo.create(tmp_path / root)
    (tmp_path / "work").mkdir()
    done = repo.lintkit("check", "--staged", cwd=folder, env=job | {"RUNNER_TEMP": str(tmp_path)})
    assert done.status == 2 and "safe.directory" in done.err
