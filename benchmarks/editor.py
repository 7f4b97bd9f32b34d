"""Times the language server from an edit to its diagnostics, and watches its memory.

    python -m benchmarks.editor CLONE CONFIG FILE [--edits N]

In a scratch clone, each edit puts one badly formatted line, never seen before, after another
statement of the Python file FILE. So no verdict comes from the cache. The time runs from sending
the whole text to reading diagnostics that name that line alone. The runs of `yapf -d` are spread
among the edits, so that both meet the same load.
"""

import argparse
import ast
import random
import statistics
import tempfile
import time
import uuid

import psutil

from benchmarks.arena import Arena
from tests.support.editor import Editor, lines

_SAMPLES = 10


def edits(text, count):
    """(line, text with a new line there), at the same places on every run."""
    old = text.splitlines(keepends=True)
    statements = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Assign)]
    for statement in random.Random(0).choices(statements, k=count):
        at = statement.end_lineno
        new = f"{' ' * statement.col_offset}new_{uuid.uuid4().hex[:12]}=1\n"
        yield at + 1, "".join([*old[:at], new, *old[at:]])


def megabytes(processes):
    return sum(process.memory_info().rss for process in processes) / 2**20


def measure(arena, path, count):
    text = (arena.path / path).read_text()
    times, bare, memory, children = [], [], [], set()
    with Editor(arena.path) as editor:
        server = psutil.Process(editor.process.pid)
        found = editor.edit(path, text)
        assert found == [], found
        for number, (line, edited) in enumerate(edits(text, count), 1):
            began = time.perf_counter()
            found = editor.edit(path, edited)
            times.append(time.perf_counter() - began)
            assert lines(found) == [line], found
            children.update(server.children(recursive=True))
            if number % max(count // _SAMPLES, 1) == 0:
                bare.append(arena.time(arena.programs["yapf"][0], "-d", path)[0])
                workers = [one for one in server.children(recursive=True) if one.name() != "git"]
                memory.append((number, megabytes([server]), megabytes(workers), server.num_fds()))
    left = psutil.wait_procs(children, timeout=5)[1]

    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{path}: {text.count(chr(10))} lines")
    print(f"yapf -d: median {statistics.median(bare):.2f} s of {len(bare)} runs")
    print(f"edit to diagnostics: median {median * 1000:.0f} ms, 95% within {slow * 1000:.0f} ms")
    print(f"ratio of the medians: {statistics.median(bare) / median:.1f}")
    for number, own, workers, files in memory:
        print(f"after {number} edits: server {own:.0f} MiB, yapf {workers:.0f} MiB, {files} files")
    print(f"processes left after the editor: {len(left)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("clone", "config", "file"):
        parser.add_argument(name)
    parser.add_argument("--edits", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arena = Arena(args.clone, args.config, folder)
        arena.git("checkout", "--quiet", "-B", arena.config.base or "main")
        measure(arena, args.file, args.edits)


if __name__ == "__main__":
    main()
