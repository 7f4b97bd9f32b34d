"""Any part of a fix means what the file meant, or what the tool's whole output means."""

import json
import random

import pytest

from tests.support.partial_fixes import kinds
from tests.support.partial_fixes.kinds import KINDS
from tests.support.partial_fixes.trial import rewritten, trial


@pytest.mark.parametrize("name", KINDS)
def test_the_cutting_is_sound_without_the_guard(name):
    counts, faults = trial(name, seed="tests", count=60)
    assert faults == [] and counts["guard stepped in"] == 0
    assert counts["left old problems alone"] and counts["carried to the working file"]


def use_tools(repo, *tools, include):
    """Has lintkit run these commands, which rewrite a file, in place of its own formatters."""
    tables = [f"[tools.{name}]\nenabled = false\n" for name in ("yapf", "clang-format")]
    for number, tool in enumerate(tools):
        words = json.dumps([*kinds.command(tool), "{path}"])
        tables.append(
            f'[tools.tool{number}]\nformat = {words}\nin-place = true\ninclude = ["{include}"]\n'
        )
    repo.write({"lintkit.toml": "".join(tables)})


def replaced(text, findings):
    lines = text.splitlines(keepends=True)
    for finding in reversed(findings):
        lines[finding["line"] - 1 : finding["end_line"]] = [finding["replacement"].encode()]
    return b"".join(lines)


@pytest.mark.parametrize(
    "name, count", [("includes", 25), ("upgrades", 8), ("unknown language", 8), ("YAML", 4)]
)
def test_the_findings_and_fix_staged_are_sound_in_a_repository(repo, name, count):
    kind, chance = KINDS[name], random.Random(name)
    cases = {f"{n}{kind.suffix}": kinds.make_case(kind, chance) for n in range(count)}
    output = rewritten(kind, [text for case in cases.values() for text in case])
    if name != "includes":
        use_tools(repo, *kind.tools, include=f"*{kind.suffix}")
    repo.commit({path: case.base for path, case in cases.items()})
    repo.stage({path: case.text for path, case in cases.items()})
    repo.write({path: case.working for path, case in cases.items()})

    findings = repo.check("--staged").json["findings"]
    assert findings and repo.lintkit("fix", "--staged").status == 0
    for path, (_, text, working) in cases.items():
        for some in kinds.subsets([one for one in findings if one["path"] == path], chance):
            assert kinds.agrees(kind, replaced(text, some), text, output[text])
        staged, after = repo.run("git", "show", f":{path}").stdout, (repo.path / path).read_bytes()
        assert kinds.agrees(kind, staged, text, output[text])
        assert kinds.agrees(kind, after, working, output[working])
        assert kinds.is_saved_soundly(after, working, text, staged)


def test_no_include_is_lost_when_moves_nest(repo):
    names = "base/log net/net base/base net/util util/util util/base util/log util/net"
    lines = [f'#include "{name}.h"\n' for name in names.split()]
    changed = [*lines[:6], '#include "base/util.h"\n', *lines[6:]]
    repo.branch({"a.cc": "".join(lines)}, {"a.cc": "".join(changed)})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.cc") == "".join(sorted(changed))


def test_a_yaml_key_stays_at_its_depth_and_other_sections_stay_as_they_are(repo):
    use_tools(repo, (*kinds.DUMP, "unsorted"), include="*.yaml")
    base = "-   ping:\n    become: true\n-   a: 1\n    b: 2\n"
    repo.branch({"a.yaml": base}, {"a.yaml": base.replace("ping", "setup")})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.yaml") == "- setup: null\n  become: true\n-   a: 1\n    b: 2\n"


def test_a_dropped_import_takes_its_old_uses_along_but_not_the_old_layout(repo):
    use_tools(repo, kinds.RUFF_FIX, kinds.RUFF_FORMAT, include="*.py")
    base = "from typing import List\n\nw = 0\nx=1\nz = 0\na: List[int] = []\ny='2'\n"
    repo.branch({"a.py": base}, {"a.py": base.replace("List", "Dict, List", 1) + "b: Dict = {}\n"})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") == "w = 0\nx=1\nz = 0\na: list[int] = []\ny='2'\nb: dict = {}\n"


def test_a_key_is_corrected_everywhere_but_an_old_comment_is_not(repo):
    use_tools(repo, ("codespell", "--write-changes"), include="*.py")
    base = 'table = {"recieve": 1}\ny = 1\n# seperate\nx = 1\n'
    repo.branch({"a.py": base}, {"a.py": base + 'table["recieve"]\n'})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") == base.replace("recieve", "receive") + 'table["receive"]\n'


def test_a_clean_line_between_two_old_misspellings_passes(repo):
    use_tools(repo, ("codespell", "--write-changes"), include="*.md")
    repo.branch({"a.md": "We recieve.\nWe seperate.\n"})
    repo.write({"a.md": "We recieve.\nWe wait.\nWe seperate.\n"})
    assert repo.check().status == 0


def test_the_working_file_keeps_an_import_that_only_the_index_repeats(repo):
    use_tools(repo, ("isort", "--quiet"), include="*.py")
    repo.stage({"x.py": "import a\nimport b\nimport a\n"})
    repo.write({"x.py": "import b\nimport a\n"})
    assert repo.lintkit("fix", "--staged").status == 0
    assert sorted(repo.read("x.py").splitlines()) == ["import a", "import b"]


def test_quotes_commas_parentheses_numbers_and_comments_need_no_other_edit(repo):
    use_tools(repo, kinds.RUFF_FORMAT, include="*.py")
    old = "a = u'it\\'s'  #why\nb = (0XAB)\nc = [1E+5, .5, 1.]\nd = [2,]\ne = '\\xAB'\n"
    new = old.replace(" = ", "2 = ")
    repo.branch({"a.py": old}, {"a.py": old + new})
    assert len(repo.check().places) == 5
    assert repo.lintkit("fix").status == 0 and repo.read("a.py").startswith(old)


def test_namespace_comments_and_separate_blocks_of_includes_need_no_other_edit(repo):
    source = '#include "{0}/z.h"\n#include "{0}/y.h"\n\nnamespace {0} {{\nint a;\nint b;\n}}\n\n'
    old, new = source.format("old") + "int d;\n\n", source.format("fresh")
    repo.branch({"a.cc": old + "int c;\n"}, {"a.cc": old + new + "int c;\n"})
    assert len(repo.check().places) == 2
    assert repo.lintkit("fix").status == 0 and repo.read("a.cc").startswith(old)
