"""The user's settings say where packages come from, and never where they go."""

import http.server
import os
import threading
import zipfile
from base64 import b64encode

import pytest

from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.packages import provide
from tests.support import needs
from tests.support.repo import Repo


@pytest.fixture
def wheels(tmp_path):
    """`tool`, which needs `helper`."""
    folder = tmp_path / "wheels"
    folder.mkdir()
    for name, more in (("tool", "Requires-Dist: helper\n"), ("helper", "")):
        with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
            about = f"{name}-1.dist-info"
            wheel.writestr(f"{name}.py", "")
            wheel.writestr(
                f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{more}"
            )
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")
    return folder


@pytest.fixture
def install(tmp_path):
    """Gives the modules that were installed. Of pip's settings, only those given hold."""

    def run(requirement, **settings):
        env = {name: os.environ[name] for name in os.environ if not name.startswith("PIP_")}
        env |= {"LINTKIT_CACHE_DIR": tmp_path / "cache", "PIP_CONFIG_FILE": os.devnull, **settings}
        with Context({name: str(value) for name, value in env.items()}) as context:
            [site] = provide(context, [requirement]).folders
        return {name for name in os.listdir(site) if name.endswith(".py")}

    return run


def program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("source", ["variables", "file"])
def test_settings_that_move_or_skip_an_install_do_not_hold(install, wheels, tmp_path, source):
    elsewhere = tmp_path / "elsewhere"
    settings = dict.fromkeys(("target", "prefix", "root"), elsewhere)
    settings |= dict.fromkeys(("user", "dry_run", "no_deps", "no_index"), 1) | {
        "find_links": wheels
    }
    env = {f"PIP_{name.upper()}": value for name, value in settings.items()}
    if source == "file":
        lines = ["[global]", *(f"{name} = {value}" for name, value in settings.items())]
        env = {"PIP_CONFIG_FILE": tmp_path / "pip.conf"}
        env["PIP_CONFIG_FILE"].write_text("\n".join(lines))
    with zipfile.ZipFile(wheels / "helper-1-py3-none-any.whl") as wheel:
        wheel.extractall(tmp_path / "path")
    assert install("tool", PYTHONPATH=tmp_path / "path", **env) == {"tool.py", "helper.py"}
    assert not elsewhere.exists()


@needs.posix
def test_a_requirement_over_ssh_gets_the_users_ssh_command(install, wheels, tmp_path):
    source = Repo.create(tmp_path / "source")
    wheel = str(wheels / "helper-1-py3-none-any.whl")
    backend = (
        "import os, shutil\n"
        "def build_wheel(folder, *_):\n"
        "    assert 'API_TOKEN' not in os.environ\n"
        f"    return os.path.basename(shutil.copy({wheel!r}, folder))\n"
    )
    build = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    source.commit({"backend.py": backend, "pyproject.toml": build})
    ssh = program(tmp_path / "local-ssh", 'exec sh -c "$2"')
    settings = {"GIT_SSH_COMMAND": ssh, "GIT_SSH_VARIANT": "simple", "API_TOKEN": "secret"}
    requirement = f"helper @ git+ssh://host.invalid{source.path}"
    assert install(requirement, PIP_NO_INDEX=1, **settings) == {"helper.py"}


@pytest.fixture
def private_index(wheels):
    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] == f"Basic {b64encode(b'kim:sesame').decode()}":
                self.path = self.path.removeprefix("/helper")
                super().do_GET()
            else:
                self.send_error(401)

    server = http.server.HTTPServer(("127.0.0.1", 0), lambda *a: Handler(*a, directory=wheels))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://kim@127.0.0.1:{server.server_port}/"
    server.shutdown()
    server.server_close()


@needs.posix
def test_a_password_comes_from_the_keyring_and_a_failure_leaves_nothing_ready(
    install, private_index, tmp_path
):
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    settings = {"PIP_INDEX_URL": private_index, "PATH": path, "no_proxy": "127.0.0.1"}
    program(tmp_path / "keyring", "exit 1")
    with pytest.raises(SetupError, match="No matching distribution"):
        install("helper", **settings)
    assert not list(tmp_path.rglob("ready"))
    # Newer versions of pip ask for the name and the password together.
    both = """'{"username": "kim", "password": "sesame"}'"""
    program(tmp_path / "keyring", f'case "$*" in *json*) echo {both};; *) echo sesame;; esac')
    assert install("helper", **settings) == {"helper.py"}
