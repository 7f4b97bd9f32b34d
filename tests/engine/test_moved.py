"""Moved code brings its old problems along. A copy does not."""

import random

import pytest

from tests.support.tools import config, found, preset, script

CONFIGS = {
    "yapf": {},
    "black": config(preset("black")),
    "flake8": config(preset("flake8", 'args = ["--select=E2"]')),
    "rule": config('[rules.no]\nkind = "pattern"\nforbid = "value="\n'),
}


def block(name):
    body = f"        value={len(name)}\n        return value\n"
    return f"class {name}( Base ):\n\n    def size(self):\n{body}"


def module(*names):
    return "\n\n".join(map(block, names))


NAMES = [f"Thing{'x' * n}" for n in range(8)]


@pytest.mark.parametrize("tool", CONFIGS)
def test_splitting_a_file_passes_and_a_new_bad_line_in_it_fails_alone(repo, tool):
    repo.branch(CONFIGS[tool] | {"a.py": module(*NAMES)})
    moved = module(NAMES[5], NAMES[1], NAMES[2])
    repo.write({"a.py": module(NAMES[0], *NAMES[3:5], *NAMES[6:]), "b.py": moved})
    assert repo.check().status == 0
    repo.write({"b.py": moved.replace(":\n\n", ":\n    value=0\n\n", 1)})
    assert {place[1:] for place in found(repo.check())} == {("b.py", 2)}


@pytest.mark.parametrize("tool", CONFIGS)
def test_a_copy_is_yours(repo, tool):
    repo.branch(CONFIGS[tool] | {"a.py": module(*NAMES)})
    repo.write({"a.py": module(*NAMES[1:]), "b.py": block(NAMES[0]), "c.py": block(NAMES[0])})
    repo.write({"d.py": block(NAMES[1])})
    assert {path for path, _ in repo.check().places} == {"c.py", "d.py"}


def test_fix_leaves_moved_lines_alone(repo):
    cpp = "int  first_function() {\n  return  1;\n}\n"
    repo.branch({"a.h": f"{cpp}int kept;\n"}, {"a.h": "int kept;\n", "b.cc": f"int  added;\n{cpp}"})
    assert repo.lintkit("fix").status == 0 and repo.read("b.cc") == f"int added;\n{cpp}"


def test_any_shuffle_of_blocks_among_files_passes(repo):
    repo.branch({"a.py": module(*NAMES[:4]), "b.py": module(*NAMES[4:])})
    chance = random.Random(1)
    for _ in range(8):
        names = chance.sample(NAMES, len(NAMES))
        first, second = sorted(chance.choices(range(9), k=2))
        parts = names[:first], names[first:second], names[second:]
        repo.write({f"{name}.py": module(*part) for name, part in zip("abc", parts, strict=True)})
        assert repo.check().places == [], parts


def test_a_file_that_is_split_into_many_is_formatted_once_on_the_base(repo, tmp_path):
    log = tmp_path / "calls"
    source = f"""\
import sys
text = sys.stdin.read()
print(text.count("class"), file=open({str(log)!r}, "a"))
print(text.replace("value=", "value = "), end="")
"""
    tool = config(script(kind="format", words=(), include="/*.py")) | {"ci/mine.py": source}
    repo.branch(tool | {"a.py": module(*NAMES[:4])}, {f"{n}.py": block(n) for n in NAMES[:4]})
    repo.git("rm", "a.py")
    assert repo.check().status == 0 and log.read_text().split().count("4") == 1


def test_one_fix_is_enough_where_it_leaves_too_little_of_a_moved_block(repo):
    moved, use = "    return 1\nfrom typing import Callable\n", "x: Callable\n"
    tools = {"lintkit.toml": preset("pyupgrade", 'args = ["--py311-plus"]')}
    before = {"a.py": f"def f():\n{moved}{use}", "b.py": f"from typing import Callable\n{use}"}
    added = "from typing import Set,Iterable\ny:Set[Iterable]\n"
    repo.branch(tools | before, {"a.py": use, "b.py": f"def g():\n{moved}{added}{use}"})
    assert repo.lintkit("fix").status == 0
