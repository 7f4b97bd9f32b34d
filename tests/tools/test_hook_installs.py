"""lintkit and the real pre-commit share one store of clones and environments."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import needs
from tests.support.hooks import config, local
from tests.support.repo import Repo

# Ends only once a second program has come this far, so two in a row would both fail.
MEET = """import os, sys, tempfile, time
tempfile.mkstemp(dir=os.environ["MEETING"])
for _ in range(3000):
    if len(os.listdir(os.environ["MEETING"])) > 1:
        break
    time.sleep(0.01)
else:
    sys.exit("nobody came")
"""
BACKEND = """import zipfile
def build_wheel(folder, *_):
    with zipfile.ZipFile(f"{folder}/hook-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("hook.py", "")
        about = "Metadata-Version: 2.1\\nName: hook\\nVersion: 1"
        wheel.writestr("hook-1.dist-info/METADATA", about)
        wheel.writestr("hook-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("hook-1.dist-info/RECORD", "")
    return "hook-1-py3-none-any.whl"
"""
BUILD = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    (tmp_path / "meeting").mkdir()
    monkeypatch.setenv("MEETING", str(tmp_path / "meeting"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "store"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")


def publish(folder, more=None, **keys):
    """Gives the config's entry for a Python hook that is built with no download."""
    name = folder.name
    manifest = f"- {{id: {name}, name: {name}, entry: python -m hook, language: python}}"
    files = {".pre-commit-hooks.yaml": manifest, "pyproject.toml": BUILD, "backend.py": BACKEND}
    rev = Repo.create(folder).commit(files | (more or {}))
    return {"repo": folder.as_uri(), "rev": rev, "hooks": [{"id": name, **keys}]}


def pre_commit(repo):
    done = repo.run(sys.executable, "-m", "pre_commit", "run", "--all-files")
    assert done.status == 0, done
    return done


def test_pre_commit_uses_an_environment_that_lintkit_built(repo, tmp_path):
    repo.commit(config(publish(tmp_path / "one")))
    assert "installing" in repo.check("--all").err
    assert "[INFO]" not in pre_commit(repo).out


def test_lintkit_uses_an_environment_that_pre_commit_built(repo):
    repo.commit(config(local("one", "python -c pass", "python")))
    del os.environ["PIP_NO_INDEX"]  # pre-commit builds an empty package for a local hook
    assert "Installing" in pre_commit(repo).out
    done = repo.check("--all")
    assert (done.status, done.err) == (0, "")


def test_a_hook_has_pip_as_under_pre_commit(repo):
    repo.commit(config(local("one", "python -c 'import pip'", "python")))
    assert repo.check("--all").status == 0


def test_uvs_settings_in_a_hooks_repository_do_not_hold(repo, tmp_path):
    settings = {"pyproject.toml": BUILD + '[tool.uv]\nrequired-version = "==0.0.1"\n'}
    repo.commit(config(publish(tmp_path / "one", settings)))
    assert repo.check("--all").status == 0


def test_a_package_that_needs_only_setuptools_is_built_with_no_download(repo, tmp_path):
    setup = "import setuptools\nsetuptools.setup(name='hook', py_modules=['hook'])\n"
    files = {"pyproject.toml": "", "setup.py": setup, "hook.py": ""}
    repo.commit(config(publish(tmp_path / "one", files)))
    assert repo.check("--all").status == 0


def test_a_package_is_not_built_without_what_its_setup_asks_for(repo, tmp_path):
    setup = "import setuptools\nsetuptools.setup(py_modules=['hook'], setup_requires=['absent'])\n"
    files = {"pyproject.toml": "", "setup.py": setup, "hook.py": ""}
    repo.commit(config(publish(tmp_path / "one", files)))
    assert repo.check("--all").status == 2


def test_a_hook_that_has_no_file_is_not_installed(repo, tmp_path):
    repo.commit(config(publish(tmp_path / "one", {"backend.py": "raise"}, files=r"\.c$")))
    assert repo.check("--all").status == 0


def test_an_install_that_failed_is_made_again_from_the_start(repo, tmp_path):
    picky = "import os, sys\nif 'READY' not in os.environ: sys.exit('not ready yet')\n" + BACKEND
    repo.commit(config(publish(tmp_path / "one", {"backend.py": picky})))
    [error] = repo.check("--all").json["errors"]
    assert "not ready yet" in error["message"]
    assert repo.check("--all", env={"READY": "1"}).status == 0


def test_runs_that_start_together_install_once(repo, tmp_path):
    repo.commit(config(publish(tmp_path / "one")))
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: repo.check("--all"), range(3)))
    assert [run.status for run in runs] == [0] * 3
    assert sum("installing" in run.err for run in runs) == 1


@needs.posix
def test_repositories_are_cloned_side_by_side(repo, tmp_path):
    entries = [publish(tmp_path / name) for name in ("one", "two")]
    for entry in entries:
        entry["repo"] = entry["repo"].replace("file://", "ssh://host.invalid")
    repo.commit(config(*entries) | {"../meet.py": MEET})
    ssh = f'{sys.executable} {tmp_path}/meet.py && sh -c "$2" #'
    env = {"GIT_SSH_COMMAND": ssh, "GIT_SSH_VARIANT": "simple"}
    assert repo.check("--all", env=env).status == 0


def test_environments_are_built_side_by_side(repo, tmp_path):
    entries = [publish(tmp_path / name, {"backend.py": MEET + BACKEND}) for name in ("one", "two")]
    repo.commit(config(*entries))
    assert repo.check("--all").status == 0


def test_a_stock_hook_is_installed_only_once_it_could_object(repo):
    keys = {"additional_dependencies": ["pre-commit-hooks==6.0.0"]}
    stock = local("end-of-file-fixer", "end-of-file-fixer", "python", **keys)
    repo.branch(config(stock) | {"a.txt": ""}, {"a.txt": "fine\n"})
    assert repo.check().status == 0
    repo.write({"a.txt": "no line end"})
    assert "installing" in repo.check().err
