"""A program that is forked from a warm Python cannot tell."""

import subprocess
import sys

import pytest

from lintkit.model.errors import Unfinished
from lintkit.processes import warm
from lintkit.processes.context import Context
from tests.support import needs

pytestmark = [needs.linux, pytest.mark.quick]

TOOL = """import atexit, os, sys
RUNS = []
def main():
    RUNS.append(1)
    atexit.register(print, "at exit", file=sys.stderr)
    print(sys.argv, sys.prefix, sys.executable, sys.path, os.getcwd(), os.environ["OWN"], RUNS)
    print(sys.stdin.read(), sys.flags.utf8_mode, len(os.listdir("/dev/fd")))
    print(os.getppid(), file=open("parent", "w"))
    if "kill" in sys.argv:
        os.kill(os.getpid(), 9)
    return 3
if __name__ == "__main__":
    sys.exit(main())
"""


@pytest.fixture
def programs(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    [site] = tmp_path.glob("env/lib/*/site-packages")
    (site / "tool.py").write_text(TOOL)
    python, script = tmp_path / "env/bin/python", tmp_path / "env/bin/tool"
    body = "import sys\nfrom tool import main\nif __name__ == '__main__':\n    sys.exit(main())\n"
    script.write_text(f"#!{python}\n{body}")
    script.chmod(0o755)
    return {"script": [str(script)], "module": [str(python), "-m", "tool"]}


@pytest.mark.parametrize("import_ahead", [False, True])
@pytest.mark.parametrize("kind", ["script", "module"])
def test_it_gives_what_a_fresh_start_gives(programs, tmp_path, kind, import_ahead):
    variables = {"OWN": "value", "PYTHONUTF8": "1"}
    with Context() as context:

        def run(command):
            process = warm.start(context, command, str(tmp_path), variables, import_ahead)
            return context.processes.finish(process, "tool", b"input", 60)

        for argument in ("first", "second"):
            command = [*programs[kind], argument]
            fresh = subprocess.run(
                command, input=b"input", cwd=tmp_path, env=variables, capture_output=True
            )
            parent = (tmp_path / "parent").read_text()
            assert run(command) == (3, fresh.stdout, fresh.stderr)
            assert (tmp_path / "parent").read_text() != parent
        with pytest.raises(Unfinished, match="signal 9"):
            run([*programs[kind], "kill"])
