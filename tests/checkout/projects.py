"""Projects that are set up as their developers would, with packages that need no index."""

import os
import sys
import zipfile

from lintkit.processes.context import Context
from lintkit.processes.packages import provide
from tests.support.hooks import config, local

#: Fails on a file with the word "bad", or with its own release's number.
LINTME = """\
import sys

def main():
    found = [path for path in sys.argv[1:] if {"bad", "%s"} & set(open(path).read().split())]
    print(*found)
    sys.exit(bool(found))
"""
#: Builds `app` in place, as a compiler would, and notes each build in the file BUILD_LOG.
BACKEND = """\
import os, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    with open(os.environ["BUILD_LOG"], "a") as log:
        print(os.getcwd(), file=log)
    with open("src/app/_built.py", "w") as module:
        module.write("")
    with zipfile.ZipFile(f"{folder}/app-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("app.pth", os.path.abspath("src"))
        metadata = "Metadata-Version: 2.1\\nName: app\\nVersion: 1\\n"
        wheel.writestr("app-1.dist-info/METADATA", metadata)
        wheel.writestr("app-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: false\\n")
        wheel.writestr("app-1.dist-info/RECORD", "app.pth,,\\napp-1.dist-info/RECORD,,\\n")
    return "app-1-py3-none-any.whl"
"""
APP = {"src/app/__init__.py": "WORD = 'first'\n", "a.txt": "good\n"}
WHERE_APP_IS = "import app; print(app.__file__)"


def wheel(folder, version):
    """Writes a release of the tool `lintme`."""
    folder.mkdir(exist_ok=True)
    info = f"lintme-{version}.dist-info"
    files = {
        "lintme.py": LINTME % version,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: lintme\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\nlintme = lintme:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in (*files, f"{info}/RECORD"))
    with zipfile.ZipFile(folder / f"lintme-{version}-py3-none-any.whl", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def uv_pyproject(version="1.0"):
    """Has the tool in an extra, which a plain `uv run` does not install."""
    return {
        "pyproject.toml": f"""\
[project]
name = "app"
version = "1"
requires-python = ">=3.11"
optional-dependencies = {{ lint = ["lintme=={version}"] }}

[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[tool.uv]
no-index = true
find-links = ["wheels"]
"""
    }


def uv_project(repo):
    for version in ("1.0", "2.0"):
        wheel(repo.path / "wheels", version)
    ignored = {".gitignore": "_built.py\n__pycache__\n"}
    repo.write(uv_pyproject() | APP | ignored | {"backend.py": BACKEND})
    succeed(repo, "uv sync --extra lint")


def poetry_project(repo):
    wheel(repo.path / "wheels", "1.0")
    pyproject = """\
[tool.poetry]
name = "app"
version = "1"
packages = [{ include = "app", from = "src" }]

[tool.poetry.dependencies]
python = ">=3.11"
lintme = { path = "wheels/lintme-1.0-py3-none-any.whl" }
"""
    repo.write(APP | {"pyproject.toml": pyproject, ".gitignore": "__pycache__\n"})
    succeed(repo, "poetry install")


def installed(folder, name, version):
    """Gives a folder for PATH that has only the program of that package."""
    with Context() as context:
        prefix = provide(context, [f"{name}=={version}"]).prefix
    folder.mkdir()
    (folder / name).symlink_to(f"{prefix}/bin/{name}")
    return folder


def succeed(repo, command, **options):
    done = repo.paste(command, **options)
    assert done.status == 0, done
    return done.out.strip()


def hook(entry, **keys):
    """A config with one hook for text files, which runs on the developer's own set-up."""
    return config(local("hook", entry, **{"files": r"\.txt$", **keys}))


def everything_in(*folders):
    """Gives the bytes of each file and the target of each link, byte code aside."""
    found = {}
    for folder in folders:
        for parent, inner, files in os.walk(folder):
            inner[:] = [name for name in inner if name != "__pycache__"]
            for name in (os.path.join(parent, one) for one in (*inner, *files)):
                if os.path.islink(name):
                    found[name] = os.readlink(name)
                elif os.path.isfile(name):
                    with open(name, "rb") as file:
                        found[name] = file.read()
    return found


def pre_commit_status(repo, **options):
    return repo.run(sys.executable, "-m", "pre_commit", "run", **options).status
