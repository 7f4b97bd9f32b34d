"""Tools that go by the times of change in the checkout get the right answers."""

import json
import os
import random
import sys

import pytest

from tests.checkout.projects import hook, succeed
from tests.support import hooks, needs
from tests.support.hooks import local

pytestmark = needs.posix


def test_byte_code_is_never_taken_for_another_text_of_the_same_size(repo):
    compare = "import a; assert open('a.txt').read() == str(a.N)"
    repo.commit(hook(f'{sys.executable} -S -c "{compare}"'))
    for number in random.Random(1).choices(range(3), k=6):
        repo.stage({"a.py": f"N = {number}\n", "a.txt": str(number)})
        assert repo.check("--staged").status == 0


@pytest.mark.parametrize("selection", ["--staged", "--all"])
def test_changed_files_are_the_newest_in_the_order_in_which_they_were_saved(repo, selection):
    files = dict.fromkeys(("a.txt", "b.txt", "c.txt", "d.txt"), "")
    repo.commit(hook("sh -c 'echo $(ls -t *.txt); exit 1'", pass_filenames=False) | files)
    repo.stage(dict.fromkeys(("a.txt", "b.txt", "d.txt"), "changed\n"))
    for order in (["b.txt", "d.txt", "a.txt"], ["a.txt", "b.txt", "d.txt"]):
        for age, name in enumerate(order):
            os.utime(repo.path / name, (1000 - age, 1000 - age))
        told = repo.check(selection).json["findings"][0]["message"]
        assert told.split("\n")[0].split() == [*order, "c.txt"]


def test_a_write_of_the_same_size_within_the_same_second_is_seen(repo):
    repo.commit(hook("sh -c 'printf new | dd of=a.txt conv=notrunc'"))
    for text in ("one", "two"):
        repo.stage({"a.txt": text})
        assert repo.check("--staged").status == 1


def test_jupytext_carries_each_edit_of_a_pair_to_the_notebook(repo):
    pair = local("jupytext", "jupytext --sync", "python", files=r"\.(py|ipynb)$")
    pair["hooks"][0]["additional_dependencies"] = ["jupytext==1.17.3"]
    script = "# ---\n# jupyter:\n#   jupytext:\n#     formats: ipynb,py:percent\n# ---\n\n# %%\n"
    repo.stage(hooks.config(pair) | {"a.py": f"{script}x = 0\n"})
    repo.run(sys.executable, "-m", "pre_commit", "run")
    repo.commit()
    succeed(repo, "git switch -c topic")
    for number in (1, 2):
        repo.write({"a.py": repo.read("a.py").replace(f"x = {number - 1}", f"x = {number}")})
        done = repo.lintkit("fix")
        assert f"x = {number}" in repo.read("a.py"), done
        assert json.loads(repo.read("a.ipynb"))["cells"][0]["source"] == [f"x = {number}"], done
