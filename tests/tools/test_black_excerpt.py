"""black is spared a file only where the whole file has no finding."""

import random
from unittest import mock

import pytest

from lintkit.config.load import load
from lintkit.engine.run import Options, run
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.selection.compare import since
from lintkit.tools.command.command import CommandTool
from tests.support import samples
from tests.support.black_screen import BlackBench
from tests.support.formatters import shared_context
from tests.support.hooks import config as hooks
from tests.support.hooks import local
from tests.support.mutate import FAR_REACHING, PYTHON, mutate
from tests.support.tools import VERSIONS, config, found, preset

FUNCTIONS = b"".join(b"def f%d():\n    return %d\n\n\n" % (n, n) for n in range(20))
BASE = FUNCTIONS + b"x = 1\n"
LONG = b"long_name_" * 9
STAR = b"f(\n    a,\n    *%b\n)\n" % LONG
WITH = b"with %b as a, %b as b:\n    pass\n" % (LONG[:45], LONG[:45])
BODY = b"    a = 1\n" * 20
# Each change is clean where it is made. (The base, what it replaces, and with what.)
FAR = {
    "first f-string": (STAR + b"\n\n" + BASE, b"x = 1", b'x = f"{x}"'),
    "first 1_000": (STAR + b"\n\n" + BASE, b"x = 1", b"x = 1_000"),
    "f-string far away": (b'f"{a}"\n\n\n' + BASE, b"x = 1\n", STAR),
    "future import": (b"from __future__ import annotations\n\n\n" + BASE, b"x = 1\n", STAR),
    "first match": (WITH + b"\n\n" + BASE, b"x = 1\n", b"match x:\n    case 1:\n        pass\n"),
    "new decorator far away": (b"@a[0]\n" + BASE, b"x = 1\n", WITH),
    "new subscript far away": (b'f"{a}"\nx[*a]\n\n\n' + BASE, b"x = 1\n", WITH),
    "header": (b"if a:\n" + BODY + b"x = 1\n", b"if a", b"def a()"),
    "off removed": (b"# fmt: off\n" + FUNCTIONS + b"x  = 1\n", b"# fmt: off\n", b""),
    "docstring uncovered": (b'class A:\n    b = 1\n    """Text."""\n' + BODY, b"    b = 1\n", b""),
    "unquoted": (b'"""\n' + FUNCTIONS + b'x  = 1\n# """\n', b'"""\ndef', b"def"),
}


@pytest.mark.parametrize("version", ["24.4.2", VERSIONS["black"]])
def test_random_edits_that_are_spared_have_no_finding(repo, version):
    bench, chance = BlackBench(repo, version), random.Random(version)
    [clean] = bench.formatted([samples.PYTHON + b'f"{a}"\n' + STAR + WITH + FUNCTIONS])
    edits = [(clean, mutate(clean, chance, kinds)) for kinds in (PYTHON, FAR_REACHING) * 20]
    spared, wrong = bench.judge(edits)
    assert len(spared) >= 5 and not wrong


def test_edits_that_reach_far_are_found(repo):
    paths = {f"{name}.py": case for name, case in FAR.items()}
    repo.branch(
        config(preset("black")) | {path: base for path, (base, _, _) in paths.items()},
        {path: base.replace(old, new, 1) for path, (base, old, new) in paths.items()},
    )
    by_excerpt = found(repo.check())
    assert {path for _, path, _ in by_excerpt} == paths.keys()
    repo.write({"whole.toml": config(preset("black", 'args = ["--workers=1"]'))["lintkit.toml"]})
    assert found(repo.check("--config=whole.toml")) == by_excerpt


@pytest.mark.parametrize(
    "setup",
    [
        config(preset("black", 'args = ["-l", "100"]')),
        hooks(
            local(
                "black",
                "black -l100",
                "python",
                types=["python"],
                additional_dependencies=[f"black=={VERSIONS['black']}"],
            )
        ),
    ],
    ids=["table", "hook"],
)
def test_black_is_given_the_change_and_not_the_file(repo, setup):
    base = FUNCTIONS + b"old  = 1\n"
    repo.branch(setup | {"a.py": base}, {"a.py": base.replace(b"return 9", b"return 99")})
    with mock.patch.object(
        CommandTool, "call", autospec=True, side_effect=CommandTool.call
    ) as call:
        snapshot = WorkTree(Repository(str(repo.path)))
        result = run(shared_context(), since(snapshot, "master"), load(snapshot), Options())
    assert result.exit_status == 0 and result.checked["black"] == 1
    [(_, _, _, paths, given)] = [one.args for one in call.call_args_list]
    assert not paths and b"return 99" in given and given.count(b"\n") < 25


def test_a_cached_excerpt_holds_only_for_its_base(repo):
    old = FUNCTIONS + b"x  = 1\n"
    repo.commit(config(preset("black")) | {"a.py": BASE})
    repo.branch({"a.py": old}, {"a.py": old.replace(b"return 1\n", b"return 0\n")})
    assert repo.check("--base", "HEAD").status == 0
    assert repo.check("--base", "HEAD^").places == [("a.py", 81)]


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": "[tool.black]\nline-length = 30\n"},
        {"src/pyproject.toml": "[tool.black]\nline-length = 30\n"},
        {"pyproject.toml": "[tool.black]\nline-length = 30\nforce-exclude = '^src/'\n"},
    ],
)
def test_an_excerpt_has_the_settings_of_its_file(repo, settings):
    text = BASE.replace(b"x = 1", b"x = [first_of_two, second_of_two]")
    repo.branch(config(preset("black")) | settings | {"src/a.py": BASE}, {"src/a.py": text})
    assert repo.check().places == [("src/a.py", 81)]


def test_syntax_that_the_target_version_lacks_is_refused_wherever_it_is(repo):
    base = FUNCTIONS + b"match x:\n    case 1:\n        pass\n"
    setup = config(preset("black", 'args = ["-t", "py38"]'))
    repo.branch(setup | {"a.py": base}, {"a.py": base.replace(b"return 1\n", b"return 0\n")})
    assert repo.check().status == 2
