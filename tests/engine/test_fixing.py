"""Fixing never loses work."""

import os
import shutil

import pytest

from lintkit.config.load import load
from lintkit.engine.fixing import write_fixes
from lintkit.engine.run import Options, run
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.selection import compare as selection
from tests.support import needs
from tests.support.formatters import shared_context
from tests.support.samples import BAD_PY, GOOD_PY

pytestmark = pytest.mark.quick


def staged(repo, name):
    return repo.run("git", "show", f":{name}").out


@needs.posix
def test_fix_keeps_the_mode_leaves_the_index_alone_and_adds_no_file(repo):
    repo.stage({"a.py": BAD_PY})
    (repo.path / "a.py").chmod(0o750)
    done = repo.lintkit("fix")
    assert done.status == 0 and "Fixed a.py" in done.out
    assert (repo.read("a.py"), staged(repo, "a.py")) == (GOOD_PY, BAD_PY)
    assert (repo.path / "a.py").stat().st_mode & 0o777 == 0o750
    assert sorted(os.listdir(repo.path)) == [".git", "a.py"]


@needs.posix
def test_fix_staged_fixes_the_index_and_keeps_unstaged_work(repo):
    repo.write({"a.py": "a=1\nb = 2\nc=3\n"})
    (repo.path / "a.py").chmod(0o755)
    repo.git("add", "a.py")
    repo.write({"a.py": "new=0\na=1\nb  =  22\nc=3\n"})
    assert repo.lintkit("fix", "--staged").status == 0
    assert staged(repo, "a.py") == "a = 1\nb = 2\nc = 3\n"
    assert repo.read("a.py") == "new=0\na = 1\nb  =  22\nc = 3\n"
    assert repo.git("ls-files", "--stage").startswith("100755")


@pytest.mark.parametrize(
    "in_index, working",
    [
        ("a=1\n", "a=2\n"),
        ("if a:\n  b\n", "if a:\n  b\n  c\n"),
        ("a=1\n", '"""\na=1\n"""\n'),
    ],
    ids=["same line", "longer block", "now a string"],
)
def test_a_staged_fix_that_meets_unstaged_work_is_kept_out_of_the_working_file(
    repo, in_index, working
):
    repo.stage({"a.py": in_index})
    repo.write({"a.py": working})
    done = repo.lintkit("fix", "--staged")
    assert done.status == 0 and "keeps your version" in done.out
    assert staged(repo, "a.py") != in_index and repo.read("a.py") == working


def test_fix_staged_does_not_bring_a_deleted_file_back(repo):
    repo.stage({"a.py": BAD_PY})
    (repo.path / "a.py").unlink()
    assert repo.lintkit("fix", "--staged").status == 0
    assert staged(repo, "a.py") == GOOD_PY and not (repo.path / "a.py").exists()


def test_fix_staged_changes_nothing_while_the_index_is_locked(repo):
    repo.stage({"a.py": BAD_PY})
    repo.write({".git/index.lock": ""})
    done = repo.lintkit("fix", "--staged")
    assert done.status == 2 and "index.lock" in done.err
    assert repo.read("a.py") == staged(repo, "a.py") == BAD_PY


@pytest.mark.parametrize("kind", [WorkTree, Index])
def test_a_file_that_changed_since_it_was_read_is_left_alone(repo, kind):
    repo.stage({"a.py": BAD_PY, "b.py": BAD_PY})
    snapshot = kind(Repository(str(repo.path)))

    def check(chosen):
        return run(shared_context(), chosen, load(snapshot), Options())

    result = check(selection.whole(snapshot, None))
    repo.stage({"a.py": BAD_PY + "saved = 2\n"})
    written = write_fixes(result, check)
    assert written.paths == ["b.py"] and [failure.path for failure in written.failures] == ["a.py"]
    assert repo.read("a.py") == staged(repo, "a.py") == BAD_PY + "saved = 2\n"


@needs.posix
def test_a_write_that_fails_leaves_the_file_whole(repo):
    source = "int  x;\n" + "int y;\n" * 2000
    repo.write({"a.cc": source})
    done = repo.paste(f"ulimit -f 4; {repo.lintkit('check', '--no-cache').fix_command} --no-cache")
    assert done.status == 2 and "cannot be fixed: File too large" in done.out
    assert repo.read("a.cc") == source and sorted(os.listdir(repo.path)) == [".git", "a.cc"]


def test_a_carried_fix_never_doubles_a_carriage_return(repo):
    repo.stage({"a.py": "a = 1\r\nb = 2\r\nx=1"})
    repo.write({"a.py": "a = 9\r\nb = 2\r\nx=1"})
    assert repo.lintkit("fix", "--staged").status == 0
    assert repo.read("a.py") == "a = 9\r\nb = 2\r\nx = 1\r\n"


def test_a_staged_fix_is_not_carried_into_a_cpp_raw_string(repo):
    source = "int a;\nint   b;\nint c;\n"
    repo.stage({"a.cc": source})
    repo.write({"a.cc": f'auto s = R"(\n{source})";\n'})
    assert repo.lintkit("fix", "--staged").status == 0
    assert source in repo.read("a.cc")


def test_fix_staged_keeps_a_file_out_of_a_sparse_checkout(repo):
    repo.stage({"here/a.py": GOOD_PY, "away/b.py": BAD_PY})
    repo.git("sparse-checkout", "set", "here")
    before = repo.git("status", "--short")
    assert repo.lintkit("fix", "--staged").status == 0
    assert staged(repo, "away/b.py") == GOOD_PY and repo.git("status", "--short") == before


@needs.posix
def test_fix_writes_nothing_through_a_folder_that_became_a_link(repo):
    repo.branch({"d/a.py": GOOD_PY}, {"../outside/a.py": BAD_PY})
    shutil.rmtree(repo.path / "d")
    (repo.path / "d").symlink_to("../outside")
    assert repo.lintkit("fix", "--all").status == 0
    assert repo.read("../outside/a.py") == BAD_PY


def test_a_file_that_git_expands_on_checkout_can_be_fixed(repo):
    repo.commit({".gitattributes": "*.py ident\n", "a.py": "# $Id$\n" + BAD_PY})
    (repo.path / "a.py").unlink()
    repo.git("checkout", "a.py")
    assert repo.lintkit("fix", "--all").status == 0
    assert repo.read("a.py").startswith("# $Id: ") and repo.read("a.py").endswith(GOOD_PY)


def test_a_fix_does_not_make_a_renamed_file_look_new(repo):
    old = "".join(f"value_{n}={n}\n" for n in range(6))
    call = f"z=f({','.join(f'argument_{n}_' * 6 for n in range(8))})\n"
    repo.branch({"a.py": old}, {"b.py": old + call})
    repo.git("rm", "--quiet", "a.py")
    assert repo.lintkit("fix").status == 0 and repo.read("b.py").startswith(old)


MARK = "\ufeff"


@pytest.mark.parametrize(
    "in_index, working, fixed",
    [
        (f"{MARK}int  a;\n", f"{MARK}int z;\nint  a;\n", f"{MARK}int z;\nint a;\n"),
        ("int  a;\n", f"{MARK}int  a;\n", f"{MARK}int a;\n"),
        (f"{MARK}int  a;\n", "int  a;\n", "int a;\n"),
        ("int  a;\r\nint b;\r\n", "int  a;\nint b;\n", "int a;\nint b;\n"),
        ("int  a;\nint b;\n", "int  a;\r\nint b;\r\n", "int a;\r\nint b;\r\n"),
    ],
)
def test_the_working_file_keeps_its_own_mark_and_line_ends(repo, in_index, working, fixed):
    repo.stage({"a.cc": in_index})
    repo.write({"a.cc": working})
    assert repo.lintkit("fix", "--staged").status == 0
    assert (staged(repo, "a.cc"), repo.read("a.cc")) == (in_index.replace("  ", " "), fixed)


@pytest.mark.parametrize("names", ["a b a", "a b c a"])
def test_the_working_file_keeps_an_include_that_only_the_index_repeats(repo, names):
    lines = [f'#include "{name}.h"\n' for name in names.split()]
    repo.stage({"x.cc": "".join(lines)})
    repo.write({"x.cc": "".join(lines[1:])})
    assert repo.lintkit("fix", "--staged").status == 0
    assert sorted(repo.read("x.cc").splitlines(keepends=True)) == sorted(lines[1:])


def test_only_a_person_gets_a_tools_whole_output_written(repo):
    trim = '["sed", "s/ *$//"]'
    base = "a: |\n  x \nb: |\n"
    repo.commit({"lintkit.toml": f'[tools.trim]\nformat = {trim}\ninclude = ["*.yaml"]'})
    repo.commit({"a.yaml": base})
    repo.stage({"a.yaml": base + "  y \n"})
    assert repo.lintkit("hook", "fix", "a.yaml", env={"PRE_COMMIT": "1"}).status == 1
    assert repo.read("a.yaml") == base + "  y \n"
    assert repo.lintkit("fix", "--staged").status == 0
    assert repo.read("a.yaml") == "a: |\n  x\nb: |\n  y\n"
