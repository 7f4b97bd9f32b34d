"""Times lintkit at a size and at ten times that size, on generated repositories.

Usage: python -m benchmarks.scale [CASE...] [--other PROGRAM]

Each row gives seconds and the peak memory of the largest process. Growth near 10 or below is
linear. Every run's exit status and count of findings is checked.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

from tests.support import hooks
from tests.support.repo import LINTKIT, Repo
from tests.support.tools import FIND_BAD, config, script


def measure(repo, *command):
    """(seconds, peak MB, exit status, output)"""
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=repo.path, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return seconds, usage.ru_maxrss / 1024, process.returncode, output.read()


def check(repo, findings, *args, repeats=1, cached=False):
    command = repo.program, "check", "--format=json", *([] if cached else ["--no-cache"]), *args
    runs = [measure(repo, *command) for _ in range(repeats)]
    seconds, memory, status, output = statistics.median_low(runs)
    found = len(json.loads(output)["findings"])
    assert (status, found) == (min(findings, 1), findings), output[:999]
    return seconds, memory


def sources(count, suffix, line):
    return {f"d{n % 97}/s{n % 7}/f{n}{suffix}": line.format(n) for n in range(count)}


def files_in_the_repository(repo, size, settings=None):
    """One edit, which fails."""
    repo.branch(sources(size, ".py", "x = {}\n") | (settings or {}))
    time.sleep(1.1)  # git reads each file that is as new as the index
    repo.git("status")
    status = statistics.median(measure(repo, "git", "status")[0] for _ in range(9))
    repo.write({"d0/s0/f0.py": "good = 0\n"})
    passing = check(repo, 0, repeats=9)[0]
    print(
        f"    among {size} files: `git status` {status:.3f} s, an edit that passes {passing:.3f} s"
    )
    repo.write({"d0/s0/f0.py": "bad=0\n"})
    return check(repo, 1, repeats=9)


def files_in_the_repository_with_a_script(repo, size):
    """The first run makes the checkout, and each moves it to the base and back."""
    return files_in_the_repository(
        repo, size, config(script(include="*.py")) | {"ci/mine.py": FIND_BAD}
    )


def ignored_files_with_a_hook(repo, size):
    """The larger size also has an environment and untracked data of 1 GB each."""
    hook = hooks.local("own", "sh -c 'test -x .venv/bin/python'", types=["python"])
    repo.branch(hooks.config(hook) | {".gitignore": "build/\n.venv/\n"}, {"a.py": "x = 1\n"})
    repo.run(sys.executable, "-m", "venv", "--without-pip", ".venv")
    [site] = repo.path.glob(".venv/lib/*/site-packages")
    repo.write({f"build/{path}": text for path, text in sources(size, ".o", "{}").items()})
    for number in range(size // 50):
        (site / f"package{number}").mkdir()
        for file in (site / f"package{number}/core.so", repo.path / f"data{number % 9}.bin"):
            with file.open("ab") as opened:
                opened.truncate(opened.tell() + 2**20)
    measured = check(repo, 0, repeats=9, cached=True)
    held = subprocess.check_output(
        ["du", "-sm", "--apparent-size", os.environ["LINTKIT_CACHE_DIR"]]
    )
    print(f"    the cache holds {held.split()[0].decode()} MB")
    return measured


def changed_files(repo, size):
    repo.branch(sources(size, ".py", "x = {}\n"), sources(size, ".py", "y = {}\n"))
    return check(repo, 0)


def renamed_files(repo, size):
    text = "first_{0} = 1\nsecond_{0} = 2\n"
    repo.branch({f"old/{path}": body for path, body in sources(size, ".py", text).items()})
    repo.git("rm", "-rq", "old")
    repo.commit(sources(size, ".py", text + "z = 3\n"))
    return check(repo, 0)


def functions(lines, body):
    return "".join(f"def f{n}(a):\n    {body}\n\n\n" for n in range(lines // 4)) + "x = 1\n"


def python_lines_with_one_edit(repo, size):
    text = functions(size, "return a + 1")
    repo.branch({"a.py": text}, {"a.py": text.replace("def f9(a)", "def f9( a )")})
    return check(repo, 1)


def python_lines_judged_whole(repo, size):
    repo.write({"a.py": functions(size, "return a + 1")})
    return check(repo, 0, "--all")


def cpp_lines_never_formatted(repo, size):
    text = "".join(f"int  f{n}(int a)\n{{\n    return a;\n}}\n" for n in range(size // 4))
    repo.branch({"a.cc": text}, {"a.cc": text + "int  x;\n"})
    return check(repo, 1)


def python_findings(repo, size):
    repo.branch({"a.py": "x = 1\n" * size}, {"a.py": "x=1\n" * size})
    return check(repo, size)


def cpp_findings(repo, size):
    repo.write({"a.cc": "".join(f"int  x{n};\n" for n in range(size))})
    return check(repo, size)


CASES = {
    files_in_the_repository: (5, 5000, 50000),
    files_in_the_repository_with_a_script: (5, 5000, 50000),
    ignored_files_with_a_hook: (0, 50000),
    changed_files: (6000, 60000),
    renamed_files: (2000, 20000),
    python_lines_with_one_edit: (10000, 100000),
    python_lines_judged_whole: (5000, 50000),
    cpp_lines_never_formatted: (20000, 200000),
    python_findings: (2000, 20000),
    cpp_findings: (2000, 20000),
}


def run_case(case, size, program):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        repo = Repo.create(f"{folder}/repo")
        repo.program = program
        for setting in ("user.name=bench", "user.email=bench", "gc.auto=0"):
            repo.git("config", *setting.split("="))
        return case(repo, size)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", choices=[case.__name__ for case in CASES])
    parser.add_argument("--other", metavar="PROGRAM", help="another lintkit to time as well")
    args = parser.parse_args()
    os.environ.pop("CI", None)
    for case, sizes in CASES.items():
        if args.cases and case.__name__ not in args.cases:
            continue
        print(case.__name__.replace("_", " "))
        for size in sizes:
            runs = (run_case(case, size, one) for one in (LINTKIT, args.other) if one)
            row = "".join(f"{seconds:8.2f} s{memory:6.0f} MB" for seconds, memory in runs)
            print(f"  {size:8}{row}", flush=True)


if __name__ == "__main__":
    main()
