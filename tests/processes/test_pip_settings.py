"""pip's settings say where packages come from, and never where they go."""

import contextlib
import http.server
import json
import os
import random
import shutil
import ssl
import subprocess
import sys
import threading
import zipfile
from base64 import b64encode
from functools import partial
from types import SimpleNamespace

import pytest

from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.packages import provide
from lintkit.processes.pip_settings import pip_settings
from tests.support import needs
from tests.support.hooks import config, local
from tests.support.repo import Repo

ASK_PIP = """import json, os, sys
from pip._internal.commands import create_command
for variables in json.load(sys.stdin):
    os.environ.clear()
    os.environ.update(variables)
    print(create_command("install").parse_args([])[0].index_url)
"""


def write_wheel(folder, name, version=1, more=""):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        about = f"{name}-{version}.dist-info"
        wheel.writestr(f"{name}{version}.py", "")
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")


@pytest.fixture
def wheels(tmp_path):
    """`tool`, which needs `helper`."""
    write_wheel(tmp_path / "wheels", "tool", more="Requires-Dist: helper\n")
    write_wheel(tmp_path / "wheels", "helper")
    return tmp_path / "wheels"


@pytest.fixture
def serve():
    """Starts a server on loopback. It gives the wheels of a folder as an index, or refuses all."""
    with contextlib.ExitStack() as servers:

        def start(folder=None, password=None, certificate=None):
            asked = []

            class Handler(http.server.SimpleHTTPRequestHandler):
                def do_GET(self):
                    asked.append(self.path)
                    login = f"Basic {b64encode(f'kim:{password}'.encode()).decode()}"
                    if not folder or (password and self.headers["Authorization"] != login):
                        return self.send_error(401)
                    self.path = "/" + self.path.rpartition("/")[2]
                    return super().do_GET()

                do_HEAD = do_CONNECT = do_GET

            server = http.server.HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
            if certificate:
                tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                tls.load_cert_chain(certificate)
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            servers.enter_context(server)
            servers.callback(server.shutdown)
            return SimpleNamespace(host=f"127.0.0.1:{server.server_port}", asked=asked)

        yield start


@pytest.fixture(autouse=True)
def elsewhere(serve, tmp_path, monkeypatch):
    """Drops this machine's settings. Gives a proxy that hears of any request beyond loopback."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "XDG_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    proxy = serve()
    variables = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), f"http://{proxy.host}")
    variables |= {"NO_PROXY": "127.0.0.1", "UV_HTTP_RETRIES": "0", "HOME": tmp_path}
    variables |= {"PIP_CONFIG_FILE": os.devnull, "LINTKIT_CACHE_DIR": tmp_path / "cache"}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    return proxy


@pytest.fixture
def pip_conf(tmp_path, monkeypatch):
    """Writes the user's file of pip's settings."""

    def write(**settings):
        monkeypatch.delenv("PIP_CONFIG_FILE")
        monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path))
        settings = {"extra_index_url": "", "find_links": "", "constraint": "", **settings}
        lines = ["[global]", *(f"{name} = {value}" for name, value in settings.items())]
        Repo(tmp_path).write({".config/pip/pip.conf": "\r\n".join(lines)})

    return write


def install(requirement, **variables):
    """Gives the modules that were installed."""
    with Context(os.environ | {name: str(value) for name, value in variables.items()}) as context:
        [site] = provide(context, [requirement]).folders
    return {name.removesuffix(".py") for name in os.listdir(site) if name[-4:-3].isdigit()}


def program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@needs.posix
@pytest.mark.parametrize("kind", ["hook", "command"])
def test_a_private_index_that_only_pips_config_names_is_the_only_one_asked(
    repo, serve, wheels, pip_conf, elsewhere, tmp_path, kind
):
    pip_conf(index_url=f"http://kim:sesame@{serve(wheels, 'sesame').host}/")
    if kind == "hook":
        files = config(local("tool", "python -m tool1", "python", additional_dependencies=["tool"]))
    else:
        table = '[tools.t]\nlint = ["python", "-m", "tool1", "{paths}"]\nrequires = ["tool"]\n'
        files = {"lintkit.toml": f'{table}include = ["*"]\n'}
    repo.commit(files)
    done = repo.check("--all", env={"PRE_COMMIT_HOME": str(tmp_path / "store")})
    assert (done.status, elsewhere.asked) == (0, []), done
    assert "installing" in done.err


@needs.posix
def test_a_private_index_that_refuses_is_not_replaced_and_its_password_is_not_shown(
    serve, wheels, pip_conf, elsewhere
):
    pip_conf(index_url=f"http://kim:wrong-word@{serve(wheels, 'sesame').host}/")
    with pytest.raises(SetupError, match="401") as error:
        install("tool")
    assert elsewhere.asked == [] and "wrong-word" not in str(error.value)


def test_a_config_that_pip_refuses_stops_the_install(tmp_path, elsewhere):
    (tmp_path / "pip.conf").write_text("index-url = https://kim:sesame@host.invalid\n")
    with pytest.raises(SetupError, match=r"pip\.conf is not valid") as error:
        install("tool", PIP_CONFIG_FILE=tmp_path / "pip.conf")
    assert elsewhere.asked == [] and "sesame" not in str(error.value)


def test_with_no_index_set_the_public_one_is_asked_through_pips_proxy(serve):
    proxy = serve()
    with pytest.raises(SetupError):
        install("tool", PIP_PROXY=f"http://{proxy.host}")
    assert proxy.asked


@needs.posix
def test_the_index_is_the_one_that_pip_would_choose(tmp_path):
    files = "shared/pip/pip.conf", ".pip/pip.conf", ".config/pip/pip.conf", "chosen.conf"
    cases = []
    for seed in range(40):
        choose, home = random.Random(seed), Repo(tmp_path / str(seed))
        variables = {"HOME": str(home.path), "XDG_CONFIG_DIRS": str(home.path / "shared")}
        variables |= {"PIP_CONFIG_FILE": str(home.path / files[-1])} if seed % 2 else {}
        variables |= {"PIP_INDEX_URL": choose.choice(["", "", "", "variable"])}
        for file in choose.sample(files, choose.randint(1, 4)):
            sections = choose.sample(["global", "install", "download"], choose.randint(1, 2))
            key = choose.choice(["index-url", "index_url", "Index-URL"])
            home.write({file: "".join(f"[{one}]\n{key} = {file}-{one}\n" for one in sections)})
        cases.append(variables)
    asked = json.dumps(cases)
    theirs = subprocess.check_output([sys.executable, "-c", ASK_PIP], input=asked, text=True)
    ours = [pip_settings(case).get("index-url", "://") for case in cases]
    # A real URL is the default, or comes from this machine's own settings.
    assert ["://" in one or one for one in ours] == ["://" in one or one for one in theirs.split()]


def test_the_best_release_on_any_of_pips_indexes_is_taken(serve, wheels, tmp_path):
    write_wheel(tmp_path / "newer", "helper", 2)
    main, extra = (f"http://{serve(folder).host}/" for folder in (tmp_path / "newer", wheels))
    assert install("helper", PIP_INDEX_URL=main, PIP_EXTRA_INDEX_URL=extra) == {"helper2"}


def test_constraints_hold(wheels, tmp_path):
    write_wheel(wheels, "helper", 2)
    (tmp_path / "limits.txt").write_text("helper<2\n")
    source = {"PIP_NO_INDEX": "yes", "PIP_FIND_LINKS": f"{tmp_path / 'missing'}\n{wheels}"}
    assert install("helper", PIP_CONSTRAINT=tmp_path / "limits.txt", **source) == {"helper1"}


@needs.programs("openssl")
@pytest.mark.parametrize("setting", ["PIP_CERT", "PIP_TRUSTED_HOST"])
def test_an_index_with_its_own_certificate_is_trusted_as_pip_is_told_to(
    serve, wheels, tmp_path, setting
):
    both = tmp_path / "both.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=index"
    uses = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout -"
    both.write_bytes(subprocess.check_output(f"{make} {uses}".split()))
    host = serve(wheels, certificate=both).host
    with pytest.raises(SetupError, match="certificate"):
        install("helper", PIP_INDEX_URL=f"https://{host}/")
    trust = {setting: both if setting == "PIP_CERT" else host}
    assert install("helper", PIP_INDEX_URL=f"https://{host}/", **trust) == {"helper1"}


def test_settings_that_move_or_skip_an_install_do_not_hold(wheels, tmp_path):
    moved = tmp_path / "moved"
    settings = dict.fromkeys(("PIP_TARGET", "PIP_PREFIX", "UV_PYTHON", "VIRTUAL_ENV"), moved)
    settings |= dict.fromkeys(("PIP_DRY_RUN", "PIP_NO_DEPS", "UV_SYSTEM_PYTHON"), 1)
    shutil.unpack_archive(wheels / "helper-1-py3-none-any.whl", tmp_path / "path", "zip")
    source = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": wheels, "PYTHONPATH": tmp_path / "path"}
    assert install("tool", **source, **settings) == {"tool1", "helper1"}
    assert not moved.exists()


@needs.posix
def test_a_requirement_over_ssh_gets_the_users_ssh_command(wheels, tmp_path):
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
    assert install(requirement, PIP_NO_INDEX=1, **settings) == {"helper1"}


@needs.posix
def test_a_password_comes_from_the_keyring_and_a_failure_leaves_nothing_ready(
    serve, wheels, tmp_path
):
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    settings = {"PIP_INDEX_URL": f"http://kim@{serve(wheels, 'sesame').host}/", "PATH": path}
    program(tmp_path / "keyring", "exit 1")
    with pytest.raises(SetupError, match="401"):
        install("helper", **settings)
    assert not list(tmp_path.rglob("ready"))
    program(tmp_path / "keyring", "echo sesame")
    assert install("helper", **settings) == {"helper1"}
