"""A program that is forked from a warm Python cannot tell."""

import os
import subprocess
import sys
import time

import psutil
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
    if "crash" in sys.argv:
        raise ValueError("crash")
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

        for argument, status in (("first", 3), ("second", 3), ("crash", 1)):
            command = [*programs[kind], argument]
            fresh = subprocess.run(
                command, input=b"input", cwd=tmp_path, env=variables, capture_output=True
            )
            parent = (tmp_path / "parent").read_text()
            assert run(command) == (status, fresh.stdout, fresh.stderr)
            assert (tmp_path / "parent").read_text() != parent
        with pytest.raises(Unfinished, match="signal 9"):
            run([*programs[kind], "kill"])


def test_the_next_run_starts_the_python_that_this_one_used(programs, tmp_path):
    python = tmp_path / "env/bin/python"
    other = tmp_path / "python3"
    other.write_text(f'#!/bin/sh\necho >> {tmp_path}/starts\nexec {python.resolve()} "$@"\n')
    other.chmod(0o755)
    python.unlink()
    python.symlink_to(other)
    with Context() as context:
        warm.prepare(context, str(tmp_path))
        warm.start(context, programs["module"], str(tmp_path), {}, False)
    deadline = time.monotonic() + 60  # only so that a failure ends
    with Context() as context:
        warm.prepare(context, str(tmp_path))
        while (tmp_path / "starts").read_text() != "\n\n":
            assert time.monotonic() < deadline


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_fork_that_is_stopped_is_waited_for():
    with Context() as context, open(os.devnull) as null:
        fork = context.processes.fork(lambda: os._exit(3), null.fileno())
        context.processes.stop(fork)
        assert fork.returncode in (3, -9) and not psutil.pid_exists(fork.pid)
