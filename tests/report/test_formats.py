"""JSON and patches."""

import pytest

from tests.report.test_text import ODD_NAMES
from tests.support import samples

pytestmark = pytest.mark.quick


def test_json_is_one_object_with_findings_errors_and_counts(repo):
    repo.write({"a.py": "import os\n\nx=1\n", "b.py": "def (\n"})
    report = repo.check().json
    assert report["findings"] == [
        {
            "check": "yapf",
            "path": "a.py",
            "line": 3,
            "end_line": 3,
            "column": None,
            "code": None,
            "level": "error",
            "message": "yapf formats this differently",
            "replacement": "x = 1\n",
        }
    ]
    assert [(error["check"], error["path"]) for error in report["errors"]] == [("yapf", "b.py")]
    assert report["checked"] == {"yapf": 1, "clang-format": 0}


@pytest.mark.parametrize(
    "files, verdict",
    [
        ({"a.py": samples.GOOD_PY}, "passed"),
        ({"a.py": samples.BAD_PY}, "failed"),
        ({"a.py": "def (\n"}, "error"),
        ({"lintkit.toml": "nonsense"}, "error"),
    ],
)
def test_json_has_the_verdict(repo, files, verdict):
    repo.write(files)
    assert repo.check().json["verdict"] == verdict


def test_the_fix_command_in_json_leaves_nothing_to_fix(repo):
    repo.stage({"a.py": samples.BAD_PY})
    repo.paste(repo.check("--staged").json["fix_command"])
    assert repo.check("--staged").json["fix_command"] is None


def test_a_patch_gives_the_bytes_that_fix_gives(repo, tmp_path):
    files = {
        **dict.fromkeys(ODD_NAMES, samples.BAD_CC),
        "long.py": samples.PYTHON,
        "long.cc": samples.CPP,
        "crlf.py": b"a = 1\r\nx=1\r\n",
        "unended.py": b"x=1\ny = 2",
        "unended.cc": b"int  x;",
        "latin.py": b'# coding: latin-1\ns="\xe9"\n',
        "blank.cc": b"\n\n\n",
    }
    repo.commit(files)
    other = repo.clone(tmp_path / "other")
    done = repo.lintkit("check", "--all", "--format=patch")
    assert done.status == 1
    other.git("apply", stdin=done.stdout)
    assert repo.lintkit("fix", "--all").status == 0
    assert [other.read(name) for name in files] == [repo.read(name) for name in files]


def test_what_a_patch_cannot_hold_goes_to_stderr(repo):
    repo.write({"b.py": "def (\n", ".torch_pin": ""})
    done = repo.lintkit("check", "--format=patch")
    assert (done.status, done.out) == (2, "")
    assert "b.py" in done.err and "leaves out 1 finding" in done.err
